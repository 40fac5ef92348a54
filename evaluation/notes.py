"""What a reader must know before trusting the figures."""

from collections.abc import Iterator, Mapping, Sequence

from .confusion import MOST_SCORES
from .figures import Figures

FEW_ROWS = 50
MOST_NAMED = 5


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


def _some_of(names: Sequence[str]) -> str:
    rest = len(names) - MOST_NAMED
    return ", ".join(names[:MOST_NAMED]) + (f" and {rest:,} more" if rest > 0 else "")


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
        yield f"One human score throughout, so kappa says little ({column}: {_some_of(constant)})."
    if small := [name for name, figures in groups.items() if figures.n < FEW_ROWS]:
        yield f"Fewer than {FEW_ROWS} rows, so the figures are rough ({column}: {_some_of(small)})."
