"""What a person has decided about the model's scores: the limit, acceptances, check and freeze."""

from typing import NamedTuple

from ...datasets.results import Scores
from ...datasets.scale import Score
from ...scorer.flag_rule import MAX_WRONG
from ..scores import ByText
from ..store.log import now
from ..store.project import Project
from ..store.records import Acceptance, CheckEvent, Finish, Limit
from ..totals import ClassScores
from .checks import SpotCheck, current_check


class Decisions(NamedTuple):
    """For one question."""

    frozen: Scores
    check: SpotCheck | None
    checked: ByText
    limit: Limit
    acceptance: Acceptance | None  # the latest


def limit_of(project: Project) -> Limit:
    return [Limit(100 * MAX_WRONG), *project.records(Limit)][-1]


def set_limit(project: Project, percent: float) -> None:
    project.add_record(Limit(percent, now(), project.grader))


def keep_acceptance(project: Project, number: int, wrong: int, answers: int) -> None:
    accepted = Acceptance(wrong, answers, _scale(project, number), now(), project.grader)
    project.add_record(accepted, number)


def decided_so_far(project: Project, number: int) -> int:
    """Grows whenever `decisions` may have changed, but for a new set-up."""
    checked, accepted = project.records(CheckEvent, number), project.records(Acceptance, number)
    return len(checked) + len(accepted) + len(project.records(Finish)) + len(project.records(Limit))


def decisions(project: Project, number: int, frozen: ClassScores | None) -> Decisions:
    check, latest = current_check(project, number), project.records(Acceptance, number)[-1:]
    return Decisions(
        frozen.questions.get(number, ()) if frozen else (),
        check,
        check.scores(project.question(number).keys) if check else {},
        limit_of(project),
        next((own for own in latest if own.scale == _scale(project, number)), None),
    )


def _scale(project: Project, number: int) -> tuple[Score, ...]:
    scale = project.settings(number).scale
    return scale.values if scale else ()
