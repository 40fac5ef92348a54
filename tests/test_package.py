"""The checkout's root is the package, so pyproject.toml must name what belongs to it."""

import ast
import subprocess
import sys
import tomllib
from pathlib import Path

import shortscore

ROOT = Path(__file__).parents[1]
SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]
LAYERS = {
    name for row in SETTINGS["importlinter"]["contracts"][0]["layers"] for name in row.split(" | ")
}

HELP = """
import sys
from shortscore.api.cli import main
for arguments in ([], *([name] for name in main.COMMANDS)):
    assert main.run([*arguments, "--help"]) == 0
sys.exit(", ".join({"numpy", "pandas", "polars", "sklearn"} & set(sys.modules)) or 0)
"""


def test_the_list_of_packages_matches_the_folders():
    modules = [file for layer in LAYERS for file in (ROOT / layer).rglob("*.py")]
    packages = {".".join(("shortscore", *file.parent.relative_to(ROOT).parts)) for file in modules}
    assert sorted(SETTINGS["setuptools"]["packages"]) == sorted({"shortscore", *packages})
    assert all(file.with_name("__init__.py").exists() for file in modules)


def test_every_folder_of_source_is_a_layer():
    folders = {file.parent.name for file in ROOT.glob("*/__init__.py")} - {"studies"}
    assert folders == LAYERS


def test_no_stray_module_in_the_root_gets_installed():
    assert {file.name for file in ROOT.glob("*.py")} == {"__init__.py", "__main__.py"}
    assert not list(ROOT.glob("*.json"))


def test_help_imports_no_heavy_library():
    finished = subprocess.run([sys.executable, "-c", HELP], capture_output=True, text=True)
    assert (finished.returncode, finished.stderr) == (0, "")
    assert finished.stdout.count("Usage: shortscore") > 10


def test_type_checkers_see_the_names_that_are_exported():
    nodes = ast.walk(ast.parse((ROOT / "__init__.pyi").read_text(encoding="utf-8")))
    imports = [node for node in nodes if isinstance(node, ast.ImportFrom) and node.level]
    seen = {name.asname: f"shortscore.{node.module}" for node in imports for name in node.names}
    assert seen == {name: getattr(shortscore, name).__module__ for name in shortscore.__all__}
