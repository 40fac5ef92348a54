"""Is the working tree slower than a commit? Both are measured in turns, in this one run.

Exit status: 0 nothing is slower; 1 something is slower, or fails; 2 nothing could be compared.
"""

import argparse
import gc
import importlib.util
import io
import math
import os
import shutil
import subprocess
import sys
import time
import zipfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple

# shortscore is imported only inside functions: a worker must first choose which commit's it is.

ROOT = Path(__file__).resolve().parents[1]
LIMIT = 1.22  # halfway, as a ratio, between unchanged and 50% slower
CLEARLY_FINE = 1.15  # the turns end early once three in four are below it
FEWEST_TURNS, MOST_TURNS = 5, 16  # even, so that each commit goes first as often
TURN_SECONDS = 0.02  # quicker work is repeated within a turn
POOL, TEST = 300, 100
SCHEDULER = Path("/proc/thread-self/schedstat")
WORKER_ENVIRONMENT = {"PYTHONHASHSEED": "0", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


class Outcome(NamedTuple):
    verdict: str  # ok, SLOWER, FAILS or not compared
    ratio: float | None = None  # the working tree's time over the commit's
    reason: str = ""


# The decision.


def ratio_in_turns(before, after):
    """The worst of the clocks' median ratios. Who goes first alternates.

    Each argument does the work once, and gives its seconds on each clock.
    """
    turns = []
    for turn in range(MOST_TURNS):
        seconds = {side: side() for side in ((after, before) if turn % 2 else (before, after))}
        turns.append([new / old for new, old in zip(seconds[after], seconds[before], strict=True)])
        clocks = list(zip(*turns, strict=True))
        if len(turns) >= FEWEST_TURNS and all(
            quantiles(ratios, method="inclusive")[2] < CLEARLY_FINE for ratios in clocks
        ):
            break
    return max(map(median, clocks))


def compare(work, before, after):
    """Each side turns a piece of work into a function that times it."""
    try:
        time_after = after(work)
    except Exception as error:
        return Outcome("FAILS", reason=repr(error))
    try:
        time_before = before(work)
    except Exception as error:
        return Outcome("not compared", reason=f"the commit can't run it: {error!r}")
    ratio = ratio_in_turns(time_before, time_after)
    return Outcome("SLOWER" if ratio > LIMIT else "ok", ratio)


def decide(works, start_sides):
    """A process can be slow for life, so what seems slower is measured again in two new ones."""
    outcomes = {}
    for _ in range(2):
        if works:
            with start_sides() as sides:
                outcomes |= {work: compare(work, *sides) for work in works}
        works = [work for work in works if outcomes[work].verdict == "SLOWER"]
    return outcomes


def exit_status(outcomes):
    verdicts = {outcome.verdict for outcome in outcomes.values()}
    return 1 if verdicts & {"SLOWER", "FAILS"} else 0 if "ok" in verdicts else 2


# In a worker, which holds one commit.

_worker = {}


def _load_package(folder):
    if hasattr(os, "sched_setaffinity"):  # both commits get the same core
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    spec = importlib.util.spec_from_file_location("shortscore", folder / "__init__.py")
    sys.modules["shortscore"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules["shortscore"])


def _warm_up(question, kind, name):
    from workloads import Workloads

    if "workloads" not in _worker:
        _worker["workloads"] = Workloads(*question)
    _worker["work"] = getattr(_worker["workloads"], kind)(name)
    _worker["work"]()
    gc.freeze()  # or a collection of the libraries' objects would fall into one side's turn
    return max(_seconds(1))


def _seconds(repeats):
    """This thread's CPU time, which Java's compiler does not blur, and all the time taken."""
    clocks = (time.thread_time, time.process_time, _unqueued_time)
    starts = [clock() for clock in clocks]
    for _ in range(repeats):
        _worker["work"]()
    own, *whole = ((clock() - start) / repeats for clock, start in zip(clocks, starts, strict=True))
    return own, max(whole)


def _unqueued_time():
    """The clock, less this thread's waits for a core. Unlike CPU time, it counts sleeping."""
    if not SCHEDULER.exists():
        return 0.0
    while True:  # a wait between the two readings would count on one of them alone
        waited, now = SCHEDULER.read_text().split()[1], time.perf_counter()
        if SCHEDULER.read_text().split()[1] == waited:
            return now - int(waited) / 1e9


# In the main process.


@contextmanager
def start_workers(folders, question):
    def side(worker, work):
        once = worker.submit(_warm_up, question, *work).result()
        repeats = math.ceil(TURN_SECONDS / max(once, 1e-5))
        return lambda: worker.submit(_seconds, repeats).result()

    before, after = (
        ProcessPoolExecutor(1, get_context("spawn"), _load_package, (folder,)) for folder in folders
    )
    with before, after:
        yield partial(side, before), partial(side, after)


def git(*arguments):
    return subprocess.run(["git", *arguments], cwd=ROOT, capture_output=True, check=True).stdout


def find_commit(name):
    name = name or ("HEAD" if git("status", "--porcelain", "--untracked-files=no") else "HEAD^")
    return git("rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}").decode().strip()


def unpack(commit):
    """The last one is kept, with the code that numba compiled for it."""
    folder = ROOT / ".benchmarks" / "compared" / commit
    if not folder.is_dir():
        shutil.rmtree(folder.parent, ignore_errors=True)
        archive = zipfile.ZipFile(io.BytesIO(git("archive", "--format=zip", commit)))
        archive.extractall(folder.with_name("unpacking"))
        folder.with_name("unpacking").rename(folder)
    return folder


def sample_question():
    """Plain texts and levels, so that both commits get the same, and no corpus is needed."""
    from large_answers import spliced

    from shortscore.datasets.sample import BundledSample

    answers = spliced(BundledSample().load(None).prompts[-1].train, POOL + TEST)
    texts = [answer.text for answer in answers]
    return texts[:POOL], [answer.score for answer in answers[:POOL]], texts[POOL:]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commit", nargs="?", help="by default HEAD, or HEAD^ if nothing is changed")
    name = parser.parse_args().commit
    try:
        commit = find_commit(name)
    except (OSError, subprocess.CalledProcessError):
        parser.error(f"git finds no commit {name or 'before this one'}. Name one, in a full clone.")
    _load_package(ROOT)
    os.environ.update(WORKER_ENVIRONMENT)
    from workloads import BACKEND_FEATURES, GROUP_NAMES

    works = [(kind, backend) for backend in BACKEND_FEATURES for kind in ("fit", "prepare")]
    works += [("extract", group) for group in GROUP_NAMES]
    print(f"The working tree's time over that of {commit[:7]}; the limit is {LIMIT}.", flush=True)
    outcomes = decide(works, partial(start_workers, (unpack(commit), ROOT), sample_question()))
    for work, (verdict, ratio, reason) in outcomes.items():
        print(
            f"{' '.join(work):28}{f'{ratio:.2f}' if ratio else '':>6}  {verdict}  {reason}".strip()
        )
    status = exit_status(outcomes)
    print(["Nothing is slower.", "The check failed.", "Nothing could be compared."][status])
    return status


if __name__ == "__main__":
    sys.exit(main())
