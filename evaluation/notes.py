"""What a reader must know before trusting the figures."""

from collections.abc import Iterator, Mapping

import numpy as np

from ..support.arrays import FloatArray
from ..support.wording import counted, some_of
from .confusion import MOST_SCORES, Labels
from .figures import Figures
from .ratings import Ratings
from .steps import Steps

FEW_ROWS = 50


def on_system_scores(given: FloatArray, ratings: Ratings, outside: int) -> Iterator[str]:
    if clipped := int(np.sum(given != ratings.system)):
        yield f"Clipped to --score-range: {counted(clipped, 'system score')}."
    if outside:
        yield (
            f"Over half a point outside the human range: {counted(outside, 'system score')}. "
            "They are not clipped; --score-range would do that."
        )
    if np.any(ratings.system != ratings.rounded):
        yield (
            "For kappa, exact and adjacent agreement and the confusion matrix, the system's scores "
            "are rounded to the human scale. QWK, r, SMD and PRMSE take them unrounded."
        )


def on_scales(steps: Mapping[str, Steps], labels: Mapping[str, Labels]) -> Iterator[str]:
    for own in dict.fromkeys(labels.values()):
        yield f"Labels count as 0, 1, ...: {', '.join(own)}."
    if unusual := [
        (f"{own.size:.4g}" if own.size else "uneven") + (f" in {name}" if name else "")
        for name, own in steps.items()
        if own.size != 1 and not own.is_continuous
    ]:
        yield f"Adjacent means one step of the human scale, whose steps are {some_of(unusual)}."


def caveats(
    overall: Figures,
    questions: Mapping[str, Figures],
    subgroups: Mapping[str, Mapping[str, Figures]],
    scales_differ: bool,
) -> list[str]:
    notes = list(_on_all_rows(overall))
    if len(questions) > 1:
        notes.append(_on_pooling(scales_differ, bool(subgroups)))
        notes += _on_groups("question", questions)
    for column, groups in subgroups.items():
        notes += _on_groups(column, groups)
    return notes


def _on_all_rows(overall: Figures) -> Iterator[str]:
    if not overall.human_sd:
        who = "Both raters give" if overall.exact == 1 else "The human gives"
        yield f"{who} one score throughout, so kappa says little here, and r and SMD are undefined."
    elif not overall.system_sd:
        yield "The system gives one score throughout, so kappa is 0 and r is undefined."
    if overall.n < FEW_ROWS:
        yield f"With fewer than {FEW_ROWS} rows, the figures and the interval are rough."
    if overall.confusion is None:
        yield f"There is no confusion matrix for more than {MOST_SCORES} different scores."
    if humans := overall.human_human:
        if humans.n < overall.n:
            yield (
                f"Rows with a second rating: {humans.n:,} of {overall.n:,}. The human-human "
                "figures and the drop are from those alone; PRMSE is from all."
            )
        if humans.prmse is None:
            yield "PRMSE is undefined: the rows differ no more than the two humans do."
        elif humans.prmse > 1:
            yield "A PRMSE above 1 is sampling error. More second ratings would steady it."


def _on_pooling(scales_differ: bool, has_subgroups: bool) -> str:
    pooled = "over all rows and by subgroup" if has_subgroups else "over all rows"
    if scales_differ:
        return (
            f"Going by the human scores, the questions' scales differ. The figures {pooled} "
            "pool the scores as they stand: wide scales weigh most, and merely telling the "
            "questions apart counts as agreement. Judge by question."
        )
    return (
        f"The figures {pooled} pool the questions, so telling an easy question from a hard one "
        "counts as agreement. Judge by question."
    )


def _on_groups(column: str, groups: Mapping[str, Figures]) -> Iterator[str]:
    if constant := [name for name, figures in groups.items() if not figures.human_sd]:
        yield f"One human score throughout, so kappa says little ({column}: {some_of(constant)})."
    if small := [name for name, figures in groups.items() if figures.n < FEW_ROWS]:
        yield f"Fewer than {FEW_ROWS} rows, so the figures are rough ({column}: {some_of(small)})."
