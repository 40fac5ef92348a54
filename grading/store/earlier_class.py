"""Starts a class from the grades that people gave in another project."""

from dataclasses import dataclass, field, replace

from ...datasets.pairing import completed, misfit_of, pair_key_points, pair_questions
from ...datasets.question import Question
from ...datasets.rubric import Rubric
from ...datasets.scale import score_name
from ...support.messages import ShortscoreError
from .format import Example
from .key_points import settings_with
from .project import Project
from .settings import QuestionSettings
from .state import store


@dataclass
class EarlierGrades:
    """By question id."""

    taken: dict[str, int] = field(default_factory=dict)  # how many graded answers were new
    with_key_points: set[str] = field(default_factory=set)  # which came from there too
    unmatched: dict[str, str] = field(default_factory=dict)  # why
    unused: list[str] = field(default_factory=list)  # the earlier class's


def start_from(project: Project, earlier: Project, *, keep: bool = True) -> EarlierGrades:
    """Without `keep`, it only says what would be taken. The log has no model's scores."""
    if not earlier.is_set_up:
        raise ShortscoreError("That project was never set up, so it has no grades to start from.")
    file = earlier.file()
    theirs = [file.questions[number] for number in earlier.numbers("grade")]
    found = EarlierGrades()
    out_of = {own.id: own.full_score for own in earlier.options.questions}
    with project.using(writes=keep) as (connection, state):
        if file.table.columns == state.file.table.columns:
            raise ShortscoreError("That project holds this very class. Choose an earlier one.")
        examples, settings = dict(state.examples), list(state.set_up.questions)
        asked = {number: state.question(number) for number in project.numbers("grade")}
        pairs = pair_questions(list(asked.values()), theirs)
        for number, own in asked.items():
            if not (other := pairs.get(own.id)):
                found.unmatched[own.id] = "no question there has its wording or its name"
                continue
            new, top = settings[number], out_of[other.id]
            if other.key_points and not new.key_points and new.full_score in (None, top):
                numbered = enumerate(other.key_points, new.next_key_point)
                points = tuple(point._replace(number=n) for n, point in numbered)
                rubric = Rubric(points, other.key_points.cap)
                new = settings_with(state, number, rubric, project.grader)
                found.with_key_points.add(own.id)
            own = completed(new.applied_to(own), other).changed(key_points=new.key_points)
            new, reason = _with_details(new, own), misfit_of(own, other)
            if not reason and top != new.full_score:
                reason = f"it was graded out of {score_name(top or 0)}"
            if graded := _examples(own, other, is_on_scale=not reason):
                examples[own.id] = list(dict.fromkeys([*examples.get(own.id, ()), *graded]))
                found.taken[own.id] = len(examples[own.id]) - len(own.examples)
                settings[number] = new
            else:
                reason = reason if other.graded_answers() else "nobody graded it there"
                found.unmatched[own.id] = reason
        used = {other.id for other in pairs.values()}
        found.unused = [other.id for other in theirs if other.id not in used]
        if keep and found.taken:
            set_up = replace(state.set_up, questions=tuple(settings))
            store(connection, project.grader, set_up=set_up, examples=examples)
    return found


def forget_earlier(project: Project) -> None:
    with project.using(writes=True) as (connection, _):
        store(connection, project.grader, examples={})


def _examples(own: Question, other: Question, *, is_on_scale: bool) -> list[Example]:
    """The ticks of key points with the same text hold on any scale, and a bare score does not."""
    numbers, found = pair_key_points(other.key_points, own, "", "different"), []
    theirs = {pair: ticks.renumbered(numbers) for pair, ticks in other.ticks_by_grade().items()}
    for text, score in other.graded_answers():
        if (ticks := theirs.get((text, score))) and ticks.judged:
            overrides = ticks.is_overridden and is_on_scale
            found.append(Example(text, score, (ticks.made, ticks.judged, overrides)))
        elif is_on_scale:
            found.append(Example(text, score))
    return found


def _with_details(settings: QuestionSettings, question: Question) -> QuestionSettings:
    return replace(
        settings,
        scale=question.declared_scale,
        points_possible=0.0 if question.is_bonus else question.points_possible,
        wording=question.wording,
        references=tuple(question.references),
        rubric=question.rubric,
    )
