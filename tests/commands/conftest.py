import pytest

from shortscore import cli


@pytest.fixture
def shortscore(tmp_path, monkeypatch, capsys):
    """Runs a command in an empty folder, checks its exit status, and returns what it printed."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        found = cli.run([str(argument) for argument in arguments])
        printed = capsys.readouterr()
        assert found == status, printed.err
        return printed

    return run
