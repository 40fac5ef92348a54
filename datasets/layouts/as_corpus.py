"""A user's graded answers as a corpus, for learning curves."""

from contextlib import suppress

from ...support.errors import ShortscoreError
from ...support.notes import note
from ...support.wording import shortened
from ..corpus import Answer, Prompt, split
from ..question import Question, same_questions
from ..scale import Scale
from .answer_file import AnswerFile

TEST_SHARE, MAX_TEST = 0.25, 2000
MIN_TRAIN, MIN_TEST = 8, 2
NAMED_QUESTIONS = 5


def prompts_of(file: AnswerFile, test: AnswerFile | None, seed: int) -> list[Prompt]:
    """Each question with enough grades, tested on `test` or else on a seeded part of its own."""
    tests = {question.id.casefold(): question for question in test.questions} if test else {}
    if test and len(file.questions) == len(test.questions) == 1:
        with suppress(ShortscoreError):
            (id,) = same_questions([file.questions[0].id], [test.questions[0].id], test.name)
            tests = {id.casefold(): test.questions[0]}
    prompts: list[Prompt] = []
    left_out: dict[str, list[str]] = {}
    for question in file.questions:
        held_out = tests.pop(question.id.casefold(), None)
        outcome = f"no answers in {test.name}" if test and not held_out else None
        prompt = outcome or _prompt(question, held_out, seed)
        if isinstance(prompt, str):
            left_out.setdefault(prompt, []).append(question.id)
        else:
            prompts.append(prompt)
    if tests:
        left_out[f"no answers in {file.name}"] = [question.id for question in tests.values()]
    reasons = "; ".join(f"{_listed(ids)}: {reason}" for reason, ids in left_out.items())
    if not prompts:
        raise ShortscoreError(
            f"No question in {file.name} can be used ({reasons}). "
            "Grade more answers, or check --score-column and --prompt-column."
        )
    if reasons:
        note(f"Questions left out: {reasons}.")
    for source in filter(None, (file, test)):
        if ungraded := sum(question.grades.count(None) for question in source.questions):
            note(f"{source.name}: answers left out for want of a score: {ungraded:,}.")
    return prompts


def _prompt(question: Question, held_out: Question | None, seed: int) -> Prompt | str:
    """The prompt, or why there is none."""
    parts = [question, held_out] if held_out else [question]
    graded = [len(part.grades) - part.grades.count(None) for part in parts]
    if held_out and (graded[0] < MIN_TRAIN or graded[1] < MIN_TEST):
        return f"fewer than {MIN_TRAIN} graded answers to train on, or {MIN_TEST} to test on"
    if sum(graded) < MIN_TRAIN + MIN_TEST:
        return f"fewer than {MIN_TRAIN + MIN_TEST} graded answers"
    try:
        scale = question.declared_scale or _scale_of(parts)
    except ShortscoreError as error:
        raise ShortscoreError(f"Question '{shortened(question.id)}': {error}") from None
    train = _graded(question, scale)
    if len({answer.score for answer in train}) < 2:
        return "every answer has the same score"
    if held_out:
        test = _graded(held_out, scale)
    else:
        size = min(int(len(train) * TEST_SHARE), MAX_TEST)
        train, test = split(train, size, seed, question.id)
    return Prompt(question.id, train, test, list(map(scale.name, range(len(scale.values)))))


def _scale_of(parts: list[Question]) -> Scale:
    """Even steps from the lowest grade to the highest, or those given if no steps fit them."""
    grades = [g for part in parts for g in (*part.grades, *part.second_grades) if g is not None]
    wider = Scale.of(grades, parts[0].points_possible)
    given = Scale(tuple(wider.values[level] for level in sorted(set(map(wider.level, grades)))))
    with suppress(ShortscoreError):
        return given.in_even_steps()
    return given


def _graded(question: Question, scale: Scale) -> list[Answer]:
    seconds = question.second_grades or [None] * len(question.grades)
    lists = question.ids, question.texts, question.grades, seconds
    return [
        Answer(id, text, scale.level(score), () if second is None else (scale.level(second),))
        for id, text, score, second in zip(*lists, strict=True)
        if score is not None
    ]


def _listed(ids: list[str]) -> str:
    named = ", ".join(f"'{shortened(id)}'" for id in ids[:NAMED_QUESTIONS])
    return named + (f" and {len(ids) - NAMED_QUESTIONS} more" if ids[NAMED_QUESTIONS:] else "")
