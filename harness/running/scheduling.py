"""Cutting a problem's fits into tasks of about equal length, by rough estimates of time."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from .fitting import Batch
from .problem import Problem

TASK_SECONDS = 2.0  # also what an interruption loses at most, unless one fit takes longer

# Seconds for any fit, and for 1,024 answers of 300 features each. They only pace the progress bar.
_COSTS = {"smo": (0.0003, 0.005), "svr": (0.02, 0.2), "linear-svc": (0.01, 0.4), "gp": (0.05, 0.4)}
_OTHER_COST = (0.08, 2.5)


def expected_seconds(batch: Batch, problem: Problem) -> float:
    """For one of the batch's fits."""
    family, weight = batch.backend.partition(":")[0], 1.0
    if family != "svr" and (matrix := problem.matrices.get(batch.features)) is not None:
        stored = sum(block.values.size for block in matrix.blocks if not block.is_dense)
        weight = 0.1 + stored / matrix.row_count / 300
    answers = len(problem.train_scores) if "clusters" in batch.strategy else batch.size
    fixed, growing = _COSTS.get(family, _OTHER_COST)
    return float(fixed + growing * weight * (answers / 1024) ** 1.7)


def tasks_of(batches: Sequence[Batch], problem: Problem) -> Iterator[tuple[list[Batch], float]]:
    """Each task with its expected seconds. Long fits come first, so that none runs alone last."""
    task: list[Batch] = []
    total = 0.0
    for batch in sorted(batches, key=lambda batch: -expected_seconds(batch, problem)):
        each = expected_seconds(batch, problem)
        step = max(1, int(TASK_SECONDS / each))
        for start in range(0, len(batch.repeats), step):
            task.append(replace(batch, repeats=batch.repeats[start : start + step]))
            total += each * len(task[-1].repeats)
            if total >= TASK_SECONDS / 2:
                yield task, total
                task, total = [], 0.0
    if task:
        yield task, total
