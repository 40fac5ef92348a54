import errno
import os
import shutil
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from shortscore.formats.tables.sheet import Sheet, SheetColumn
from shortscore.formats.tables.writing import check_output, write_sheet
from shortscore.support.files import replacing, write_bytes, write_output
from shortscore.support.messages import ShortscoreError

needs_posix = pytest.mark.skipif(os.name != "posix", reason="needs modes and links")


@pytest.fixture
def out(tmp_path, empty_cache):
    (tmp_path / "work").mkdir()
    return tmp_path / "work" / "[a].csv"


def beside(path):
    return {file.name: file.read_bytes() for file in path.parent.iterdir()}


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_own_unedited_output_is_replaced_in_silence(out, notes):
    for content in (b"one", b"two", b"three"):
        write_output(out, content)
    assert beside(out) == {"[a].csv": b"three"}
    assert notes() == ""


def test_each_edit_is_kept_once(out, notes):
    write_output(out, b"ours")
    for edit in (b"first", b"second", b"first"):
        out.write_bytes(edit)
        write_output(out, b"ours")
    kept = {"[a].kept-1.csv": b"first", "[a].kept-2.csv": b"second"}
    assert beside(out) == {"[a].csv": b"ours", **kept}
    assert notes().count("[a].kept-1.csv") == 2


def test_without_a_cache_only_changed_content_is_kept(out, empty_cache):
    empty_cache.write_text("a file where the folder should be")
    for content in (b"one", b"one", b"two"):
        write_output(out, content)
    assert beside(out) == {"[a].csv": b"two", "[a].kept-1.csv": b"one"}


@pytest.mark.parametrize(
    ("owner", "step"), [(os, "fsync"), (shutil, "copyfile"), (Path, "replace")]
)
def test_a_full_disk_at_any_step_leaves_the_old_file(out, monkeypatch, owner, step):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    out.write_bytes(b"gradebook")
    monkeypatch.setattr(owner, step, fail)
    with pytest.raises(OSError, match="No space left"):
        write_output(out, b"new")
    assert out.read_bytes() == b"gradebook"
    assert set(beside(out).values()) == {b"gradebook"}


@needs_posix
@pytest.mark.parametrize("write", [write_output, write_bytes])
@pytest.mark.parametrize("old_mode", [0o600, 0o664, 0o400])
def test_the_new_file_and_the_kept_one_are_private(out, write, old_mode):
    out.write_bytes(b"old")
    out.chmod(old_mode)
    write(out, b"new")
    assert set(map(mode, out.parent.iterdir())) == {0o600}


@needs_posix
def test_a_killed_writers_draft_is_cleared_and_a_live_ones_is_not(out):
    script = """
import os, pathlib, sys
from shortscore.support.files import replacing
with replacing(pathlib.Path(sys.argv[1])) as draft:
    draft.write_bytes(b"theirs")
    if sys.argv[2] == "killed":
        os.kill(os.getpid(), 9)
"""
    with replacing(out) as draft:
        draft.write_bytes(b"ours")
        subprocess.run([sys.executable, "-c", script, out.with_name("b.csv"), "killed"])
        assert len(beside(out)) == 2
        subprocess.run([sys.executable, "-c", script, out.with_name("c.csv"), "whole"], check=True)
    assert beside(out) == {"[a].csv": b"ours", "c.csv": b"theirs"}


@needs_posix
def test_a_draft_is_private(out):
    with replacing(out) as draft:
        draft.write_bytes(b"new")
        assert mode(draft) == 0o600


@needs_posix
def test_a_link_is_written_through(out, tmp_path):
    out.write_bytes(b"old")
    (link := tmp_path / "link.csv").symlink_to(out)
    write_output(link, b"new")
    assert link.is_symlink()
    assert beside(out) == {"[a].csv": b"new", "[a].kept-1.csv": b"old"}


def test_outputs_that_cannot_be_written_are_refused(out):
    out.touch()
    check_output(out, [None, object(), "other.csv"])
    refusals = {
        out.parent / ".." / "work" / out.name: "would overwrite the input",
        out.parent: "is a folder",
        out / "b.csv": "is a file",
        out.with_suffix(".txt"): "which format",
    }
    for path, message in refusals.items():
        with pytest.raises(ShortscoreError, match=message):
            check_output(path, [str(out)])


@pytest.mark.parametrize(
    ("extension", "written"),
    [
        (".csv", b"text;score\r\n'=a;1,5\r\n"),
        (".tsv", b"text\tscore\r\n'=a\t1.5\r\n"),
        (".jsonl", b'{"text": "=a", "score": 1.5}\n'),
    ],
)
def test_the_name_sets_the_format(out, read, saved, extension, written):
    table = read(saved("id;text\n1;=a\n"))
    sheet = Sheet(
        [SheetColumn("text", ["=a"]), SheetColumn("score", [1.5])], table, decimal_mark=","
    )
    write_sheet(out.with_suffix(extension), sheet)
    assert out.with_suffix(extension).read_bytes() == written


def test_reading_and_writing_csv_imports_nothing_heavy(out, saved):
    script = """
import sys
from shortscore.formats.tables import reading, sheet, table as tables, writing
table = reading.read_table(sys.argv[1], tables.KnownNames({}.get, "text"))
writing.write_sheet(sys.argv[2], sheet.Sheet([sheet.SheetColumn("a", ["b"])], table))
print(*sys.modules)
"""
    command = [sys.executable, "-c", script, saved("id,text\n1,a\n"), out]
    imported = set(subprocess.check_output(command, text=True).split())
    assert "csv" in imported
    assert not imported & {"numpy", "pandas", "polars", "python_calamine", "xlsxwriter"}
