"""The grades that ticks give, and a question's settings with other key points."""

from collections.abc import Sequence
from dataclasses import replace

from ...datasets.question import Question
from ...datasets.rubric import Rubric, Ticks
from ...datasets.scale import Score, score_name
from ...support.messages import ShortscoreError
from .log import Conflict, now
from .settings import Grade, QuestionSettings, RubricChange
from .state import ProjectState

CHANGED = "The key points were changed in the meantime, so this was not saved. Load the page again."


def settings_with(
    state: ProjectState, number: int, rubric: Rubric | None, grader: str
) -> QuestionSettings:
    """Without key points, the question keeps the scale that its grades are on."""
    old, question = state.set_up.questions[number], state.question(number)
    change = RubricChange(state.log.revision, now(), grader, rubric)
    new = replace(old, scale=question.declared_scale, rubric_changes=(*old.rubric_changes, change))
    if rubric:
        added = rubric.numbers - (old.key_points.numbers if old.key_points else set())
        is_reused = any(own < old.next_key_point for own in added)
        if is_reused or len(rubric.numbers) < len(rubric.key_points):
            raise Conflict(CHANGED)
        given = {new.worth(own.score, own.ticks)[0] for own in state.in_force[number].values()}
        given |= {score for _, score, _ in state.examples_under(new)}
        if any(isinstance(score, str) for score in given):
            raise ShortscoreError(
                "This question has grades that are labels, and key points give numbers. Clear "
                "those grades first, or go on without key points."
            )
        rubric.scale(float(score or 0) for score in given)  # refuses too many levels
    return new


def grade_to_log(question: Question, score: Score | None, ticks: Ticks | None) -> Grade:
    rubric = question.key_points
    if score is not None and (not ticks or ticks.is_overridden):
        score = _on_scale(question, score)
    if not ticks:
        return score, None
    if not rubric or not (ticks := rubric.current(ticks)).judged:
        raise Conflict(CHANGED)
    if not ticks.made <= ticks.judged or (ticks.is_overridden and score is None):
        raise ShortscoreError(
            "A tick must be of a judged key point, and an override needs a score."
        )
    return rubric.worth(score, ticks), ticks


def contradicted(
    question: Question, positions: Sequence[int], score: Score | None, ticks: Ticks | None
) -> list[int]:
    """Those whose grade this one would lose. Judging a further key point loses nothing."""
    score, new = grade_to_log(question, score, ticks) if positions else (None, None)

    def is_kept(at: int) -> bool:
        if (old := question.ticks.get(at)) and new and not (old.is_overridden or new.is_overridden):
            return old.made == new.made & old.judged
        return question.grades[at] is None or (question.grades[at], old) == (score, new)

    return [at for at in positions if not is_kept(at)]


def _on_scale(question: Question, score: Score) -> Score:
    """Beside key points, any number up to the full score may be given."""
    if not (scale := question.declared_scale):
        raise ShortscoreError("This question has no scale yet. Give it one in Set-up.")
    if (rubric := question.key_points) and scale.find(score) is None:
        if isinstance(score, str) or not 0 <= score <= rubric.full_score:
            raise ShortscoreError(f"Give a score from 0 to {score_name(rubric.full_score)}.")
        scale = rubric.scale(map(float, [*scale.values, score]))
    return scale.values[scale.level(score)]
