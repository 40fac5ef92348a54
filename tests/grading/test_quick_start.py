import subprocess
import sys
from pathlib import Path

CASES = Path(__file__).parents[1] / "layouts" / "cases"
COMMANDS = """
import sys
from shortscore.api.cli.main import run

answers, scored = sys.argv[1:]
assert run(["score", answers, "-o", scored]) == run(["plan", answers]) == 0
assert run(["evaluate", scored, "--human", "score", "--system", "predicted_score"]) == 0
print("Loaded:", *{"numba", "polars", "sklearn", "shortscore.harness"} & set(sys.modules))
"""


def test_a_teachers_commands_load_nothing_that_only_research_needs(tmp_path):
    command = [sys.executable, "-c", COMMANDS, CASES / "thirds.csv", tmp_path / "scored.csv"]
    printed = subprocess.run(command, capture_output=True, check=True).stdout
    assert printed.splitlines()[-1] == b"Loaded:"
