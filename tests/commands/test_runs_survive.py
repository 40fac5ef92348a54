import errno
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import distributed
import polars as pl
import psutil
import pytest
from polars.testing import assert_frame_equal

import shortscore as package
from shortscore.backends import smo
from shortscore.harness import run_folder
from shortscore.harness.protocols import curve

pytestmark = pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")

SMALL = ["curve", "sample", "--prompt=spoon", "--sizes=8,16", "--repeats=3", "--jobs=1", "--out=o"]
LONG = ["curve", "sample", "--sizes=32,64", "--repeats=12", "--backend=weka-smo", "--backend=smo"]


def results(folder):
    return pl.read_parquet(Path(folder) / "fits.parquet").drop("seconds", "memory")


def stored_parts(folder):
    return list(Path(folder).glob("parts/*.parquet"))


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    out = tmp_path_factory.mktemp("undisturbed")
    package.curve("sample", sizes="32,64", repeats=12, backend=["weka-smo", "smo"], jobs=1, out=out)
    return results(out)


@pytest.fixture
def begun(tmp_path, heeding_ctrl_c):
    """Starts the long run in a process of its own, and waits until it has stored some fits."""
    started = []

    def start(*options):
        command = [sys.executable, "-m", "shortscore", *LONG, "--out", tmp_path / "o", *options]
        process = subprocess.Popen(
            command,
            start_new_session=True,
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=heeding_ctrl_c,
        )
        started.append(process)
        while not stored_parts(tmp_path / "o"):
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.01)
        return process

    yield start
    for process in started:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)


@pytest.mark.parametrize(
    ("how", "jobs", "status"), [(signal.SIGINT, 2, 130), (signal.SIGKILL, 1, -9)]
)
def test_a_stopped_run_resumes_and_repeats_nothing(
    shortscore, begun, undisturbed, how, jobs, status
):
    process = begun(f"--jobs={jobs}")
    os.killpg(process.pid, how)
    errors = process.communicate()[1]
    assert "Traceback" not in errors and "Fatal" not in errors
    assert process.returncode == status
    before = pl.read_parquet(stored_parts("o"))
    assert before.height < undisturbed.height
    assert "Resuming" in shortscore(*LONG, "--jobs=1", "--out=o").err
    assert_frame_equal(results("o"), undisturbed)
    assert set(before["seconds"]) <= set(pl.read_parquet("o/fits.parquet")["seconds"])


def test_a_dead_worker_is_replaced(begun, undisturbed, tmp_path):
    process = begun("--jobs=2")
    max(psutil.Process(process.pid).children(), key=lambda child: child.memory_info().rss).kill()
    assert "A worker process died" in process.communicate()[1]
    assert_frame_equal(results(tmp_path / "o"), undisturbed)


def test_workers_end_with_a_killed_parent(begun):
    process = begun("--jobs=2")
    children = psutil.Process(process.pid).children()
    assert len(children) >= 2
    process.kill()
    for _ in range(600):
        if not (children := list(filter(is_alive, children))):
            break
        time.sleep(0.1)
    assert not children


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_dask_cluster_that_loses_a_worker_gives_the_same_results(begun, undisturbed, tmp_path):
    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": str(tmp_path)}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=2, **options) as cluster:
        process = begun("--scheduler", cluster.scheduler_address)
        os.kill(cluster.workers[0].pid, signal.SIGKILL)
        assert not (tmp_path / "o/fits.parquet").exists()
        errors = process.communicate()[1]
    assert process.returncode == 0, errors
    assert_frame_equal(results(tmp_path / "o"), undisturbed)


def test_a_run_resumes_after_a_full_disk_and_a_damaged_part(shortscore, monkeypatch):
    shortscore(*SMALL[:-1], "--out=whole")

    def sync(_):
        if len(stored_parts("o")) == 3:
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(curve, "TASK_SECONDS", 1e-9)
        patch.setattr(os, "fsync", sync)
        assert "No space left" in shortscore(*SMALL, status=2).err
    stored_parts("o")[0].write_bytes(b"PAR1 cut short")
    assert "2 fits are done" in shortscore(*SMALL).err
    assert_frame_equal(results("o"), results("whole"))
    assert not list(Path("o").rglob("*.unfinished"))


def test_a_failing_fit_is_shown_and_tried_again(shortscore, monkeypatch):
    working = smo.SmoLearner.fit_predict

    def failing(self, rows, labels):
        if len(rows) == 16:
            raise RuntimeError("<b>singular</b>")
        return working(self, rows, labels)

    with monkeypatch.context() as patch:
        patch.setattr(smo.SmoLearner, "fit_predict", failing)
        assert "3 of 6 fits failed" in shortscore(*SMALL).out
    assert "RuntimeError: &lt;b&gt;singular" in Path("o/report.html").read_text(encoding="utf-8")
    shortscore(*SMALL)
    assert results("o")["error"].to_list() == [None] * 6


def test_other_runs_and_other_files_are_left_alone(shortscore):
    shortscore(*SMALL)
    before = {path: path.read_bytes() for path in Path("o").glob("*.*")}
    assert "seed was 0, now 1" in shortscore(*SMALL, "--seed=1", status=2).err
    assert "other data" in shortscore(*SMALL, "--prompt=meadow", status=2).err
    with run_folder.RunFolder(Path("o"), json.loads(before[Path("o/run.json")])):
        assert "Another run" in shortscore(*SMALL, status=2).err
    assert all(path.read_bytes() == content for path, content in before.items() if path.suffix)
    Path("o/run.json").unlink()
    assert "would be overwritten" in shortscore(*SMALL, status=2).err
