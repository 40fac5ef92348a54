"""The manual's Python examples. Run as a script, it type-checks them with strict mypy."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BLOCK = re.compile(r"^```python\n(.*?)^```", re.DOTALL | re.MULTILINE)


def examples():
    """Each page's blocks as one program, with every line at its number on the page."""
    programs = {}
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]:
        text, program = page.read_text(encoding="utf-8"), ""
        for block in BLOCK.finditer(text):
            program += "\n" * (text.count("\n", 0, block.start(1)) - program.count("\n"))
            program += block[1]
        if program:
            programs[page.relative_to(ROOT).as_posix()] = program
    return programs


def check_types():
    """In an empty folder, so that mypy finds the installed package, as a user's would."""
    with tempfile.TemporaryDirectory() as folder:
        for page, program in examples().items():
            Path(folder, re.sub(r"\W", "_", page) + ".py").write_text(program, encoding="utf-8")
        mypy = [sys.executable, "-m", "mypy", "--config-file", ROOT / "pyproject.toml"]
        return subprocess.run([*mypy, "--cache-dir", ROOT / ".mypy_cache", "."], cwd=folder)


if __name__ == "__main__":
    sys.exit(check_types().returncode)
