"""The page of speed by commit, from made-up saved runs."""

import json
import subprocess
import sys

import pytest

from shortscore.reports.renderers.tables import format_rows

SMO, WEKA = "test_fit[smo-1024]", "test_fit[weka-smo-1024]"


@pytest.fixture
def page(script):
    return script("speed_page")


def timed(name, seconds, file="test_learners.py", timer="time.process_time", **notes):
    return {
        "name": name,
        "fullname": f"benchmarks/{file}::{name}",
        "stats": {"median": seconds},
        "options": {"timer": timer},
        "extra_info": {key.replace("_", " "): value for key, value in notes.items()},
    }


def run(commit, day, *benchmarks, saved=20, dirty=False, processor="Xeon"):
    machine = {"node": "a-host", "machine": "x86_64", "system": "Linux", "python_version": "3.11.7"}
    return {
        "machine_info": machine | {"cpu": {"brand_raw": processor}},
        "commit_info": {"id": commit * 40, "time": f"2026-01-{day:02}T00:00:00Z", "dirty": dirty},
        "datetime": f"2026-01-{saved}T00:00:00+00:00",
        "benchmarks": list(benchmarks),
    }


# As the first release saved it: by the clock, with no kappa, and a memory that was pytest's own.
RELEASED = run(
    "a",
    1,
    timed(SMO, 0.004, timer="perf_counter"),
    timed(WEKA, 2.0, timer="perf_counter"),
    timed("test_everyday[tfidf]", 3.0, "test_scoring.py", "perf_counter", peak_GB=2.46),
    saved=21,
)
LATER = run(
    "b",
    2,
    timed(SMO, 0.002, peers=[WEKA, "test_not_run"], kappa=0.75, peak_MB=210),
    timed(WEKA, 1.5, kappa=0.75, peak_MB=900),
    timed("test_feature_group[length]", 0.01, "test_features.py", kappa=0.5, peak_MB=90),
)


def test_each_measure_is_shown_by_commit_also_beside_a_run_that_lacks_it(page):
    report = page.speed_report([LATER, RELEASED])
    tables = report.tables
    assert [c.title for c in tables["backends-time"].columns][1:] == ["aaaaaaa", "bbbbbbb"]
    assert format_rows(tables["backends-time"])[0] == ["fit[smo-1024]", "4.0 ms*", "2.0 ms"]
    assert tables["backends-memory"].rows[0] == ["fit[smo-1024]", None, 210]
    assert tables["backends-peers"].rows == [["fit[smo-1024]", "fit[weka-smo-1024]", "500", "750"]]
    assert tables["feature-groups-kappa"].rows == [["feature_group[length]", None, 0.5]]
    assert tables["other-work-time"].rows == [["everyday[tfidf]", "3.0 s*", None]]
    assert "other-work-memory" not in tables
    smo = report.figures["backends-trend"].panels[0].series[0]
    assert (smo.label, [(p.size, p.kappa) for p in smo.points]) == ("smo", [(0, 1), (1, 0.5)])


def test_a_partial_run_adds_to_its_commit_and_no_ratio_spans_two_runs(page):
    again = run("b", 2, timed(SMO, 0.003, peers=[WEKA]), saved=22)
    edited = run("b", 2, timed(SMO, 0.005), saved=19, dirty=True)
    tables = page.speed_report([again, edited, LATER]).tables
    assert [c.title for c in tables["backends-time"].columns][1:] == ["bbbbbbb", "bbbbbbb+"]
    assert tables["backends-time"].rows == [
        ["fit[smo-1024]", "3.0 ms", "5.0 ms"],
        ["fit[weka-smo-1024]", "1.5 s", None],
    ]
    assert "backends-peers" not in tables


def test_the_page_says_what_it_lacks_and_names_no_host_or_folder(page, tmp_path, capsys):
    elsewhere = run("c", 3, timed(SMO, 9.0), saved=10, processor="EPYC")
    (tmp_path / "Linux").mkdir()
    for number, each in enumerate([elsewhere, LATER, RELEASED | {"missing": ["No <corpus>."]}]):
        (tmp_path / "Linux" / f"{number}.json").write_text(json.dumps(each))
    page.main([str(tmp_path)])
    html = (tmp_path / "speed.html").read_text(encoding="utf-8")
    assert "No &lt;corpus&gt;." in html and "1 run from another machine" in html
    assert ">aaaaaaa</text>" in html  # on a figure's axis
    assert not [text for text in ("ccccccc", "a-host", str(tmp_path)) if text in html]
    assert "No <corpus>." in capsys.readouterr().out


@pytest.mark.parametrize(("saved", "cause"), [(None, "no saved run"), ('{"a"', "not a whole run")])
def test_without_whole_runs_it_names_the_cause(page, tmp_path, capsys, saved, cause):
    if saved:
        (tmp_path / "Linux").mkdir()
        (tmp_path / "Linux" / "1.json").write_text(saved)
    with pytest.raises(SystemExit, match="2"):
        page.main([str(tmp_path)])
    assert cause in capsys.readouterr().err


def test_pytest_benchmarks_own_command_needs_no_library_of_the_tests(pytestconfig):
    """`pytest-benchmark compare` makes this call, which loads tests/conftest.py."""
    program = (
        "import sys, pytest; sys.modules.update(hypothesis=None, openpyxl=None); "
        "pytest.Config.fromdictargs({}, ['--disable-plugin-autoload'])"
    )
    subprocess.run([sys.executable, "-P", "-c", program], cwd=pytestconfig.rootpath, check=True)
