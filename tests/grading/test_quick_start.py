import subprocess
import sys
from pathlib import Path

CASES = Path(__file__).parents[1] / "formats" / "cases"
COMMANDS = """
import sys
from shortscore.api.cli.main import run

answers, scored, rated = sys.argv[1:]
assert run(["score", answers, "-o", scored]) == run(["plan", answers]) == 0
assert run(["evaluate", rated, "--human", "human", "--system", "system"]) == 0
print("Loaded:", *{"numba", "polars", "sklearn", "shortscore.harness"} & set(sys.modules))
"""


def test_a_teachers_commands_load_nothing_that_only_research_needs(tmp_path):
    (rated := tmp_path / "rated.csv").write_text("human,system\n0,0\n1,2\n2,2\n")
    command = [sys.executable, "-c", COMMANDS, CASES / "thirds.csv", tmp_path / "out.csv", rated]
    printed = subprocess.run(command, capture_output=True, check=True).stdout
    assert printed.splitlines()[-1] == b"Loaded:"
