"""Benchmarks run on one core. Those that name a peer end in a table of ratios to it."""

import os

import pytest
from threadpoolctl import threadpool_limits

from shortscore import Documents, ShortscoreError
from shortscore.datasets.corpora.catalog import CORPORA
from shortscore.features.presets import PRESETS
from shortscore.harness.fitting import prepare_prompt

MISSING = pytest.StashKey[list]()
NO_ASAP = (
    "The corpus ASAP could not be read or downloaded, so the benchmarks that need it were "
    "skipped. Set SHORTSCORE_DATA to a folder that holds it; see docs/researchers/data.md."
)


def pytest_benchmark_update_json(config, output_json):
    output_json["missing"] = config.stash.get(MISSING, [])  # for the page


@pytest.fixture(scope="session", autouse=True)
def one_core():
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    with threadpool_limits(1):
        yield


@pytest.fixture(scope="session")
def asap(pytestconfig):
    try:
        return CORPORA.create("asap").load(None)
    except ShortscoreError as error:
        pytestconfig.stash[MISSING] = [NO_ASAP]
        pytest.skip(f"needs the corpus ASAP: {error}")


@pytest.fixture(scope="session")
def prompt(asap):
    return asap.prompts[0]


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
