"""Benchmarks run on one core. Those that name a peer end in a table of ratios to it."""

import os

import pytest
from pytest_benchmark.utils import get_machine_id
from threadpoolctl import threadpool_limits

from shortscore import Documents
from shortscore.datasets.corpora.catalog import CORPORA
from shortscore.features.presets import PRESETS
from shortscore.harness.fitting import prepare_prompt


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config):
    """pytest-benchmark refuses to compare where nothing is saved yet."""
    folder = config.rootpath / ".benchmarks" / get_machine_id()
    if not any(folder.glob("*.json")):
        config.option.benchmark_compare, config.option.benchmark_compare_fail = [], None


@pytest.fixture(scope="session", autouse=True)
def one_core():
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    with threadpool_limits(1):
        yield


@pytest.fixture(scope="session")
def prompt():
    return CORPORA.create("asap").load(None).prompts[0]


@pytest.fixture(scope="session")
def documents(prompt):
    return Documents(prompt.texts, len(prompt.train))


@pytest.fixture(scope="session")
def problem(prompt, documents):
    return prepare_prompt("asap", prompt, documents, list(PRESETS))


def pytest_terminal_summary(terminalreporter, config):
    measured = {b.name: b for b in config._benchmarksession.benchmarks if b}
    terminalreporter.section("ratios to peers in this run, by median time")
    for name, benchmark in measured.items():
        notes = dict(benchmark.extra_info)
        for peer in notes.pop("peers", []):
            if peer in measured:
                ratio = measured[peer].stats.median / benchmark.stats.median
                terminalreporter.line(f"{name}: {ratio:,.1f} times as fast as {peer}")
        if notes:
            terminalreporter.line(f"{name}: {notes}")
