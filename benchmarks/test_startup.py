import subprocess
import sys

import pytest

COMMANDS = {"import-numpy": ["-c", "import numpy"], "help": ["-m", "shortscore", "--help"]}


@pytest.mark.parametrize("name", COMMANDS)
def test_start(benchmark, name):
    command = [sys.executable, *COMMANDS[name]]
    benchmark.pedantic(subprocess.check_output, (command,), rounds=10, warmup_rounds=1)
    if name == "help":
        benchmark.extra_info["peers"] = ["test_start[import-numpy]"]
