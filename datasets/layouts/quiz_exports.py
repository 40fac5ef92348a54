"""Recognises files with one row for each student and a group of columns for each question."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ...support.spreadsheet_text import unguard
from .column_names import (
    exact_key,
    is_result,
    loose_key,
    numbered_apart,
    role_of,
    usual_columns,
)
from .layout import AnswerColumns, Layout

MOODLE = "a Moodle export"
SCORE_WORD = r"(?:score|points|grade|marks?|punkte)"
# For each system, the names of a question's answer column and of its score column.
PAIRS = {
    "a Google Forms export": (r"(.+)", r"(.+) \[(?:score|punktzahl|puntuación)\]"),
    "a Microsoft Forms export": (r"(.+)", r"(?:points|punkte|puntos) ?[-–:] (.+)"),
    "a Gradescope export": (r"(question [\d.]+) response", r"(question [\d.]+) score"),
}
FORM_STARTS = {
    "timestamp": "a Google Forms export",
    "zeitstempel": "a Google Forms export",
    "completiontime": "a Microsoft Forms export",
}
ABOUT_THE_STUDENT = re.compile(
    r"timestamp|zeitstempel|(start|completion|lastmodified)time|total(score|points)|quizfeedback"
    r"|(your|first|last|sur|full)?name|class|section|period|group"
)


def find_export(header: Sequence[str]) -> Layout | None:
    names = [" ".join(unguard(name).split()) for name in header]
    names = ["" if is_result(name) else name for name in names]
    found = {"a Canvas export": _canvas(names)}
    found |= {system: _pairs(names, *patterns) for system, patterns in PAIRS.items()}
    # These signs are weaker, so a column such as `text` overrules them.
    if not usual_columns(names, "text"):
        keys = list(map(loose_key, names))
        moodle = "timetaken" in keys or "startedon" in keys or "state" in keys
        found[MOODLE if moodle else "numbered answer columns"] = _numbered(names)
        for key in keys:
            if (system := FORM_STARTS.get(key)) and not found[system]:
                found[system] = _form_without_points(names)
    for system, groups in found.items():
        if groups:
            ids = numbered_apart([group.question or "" for group in groups])
            groups = [replace(g, question=id) for g, id in zip(groups, ids, strict=True)]
            return Layout(groups, export=system)
    return None


def _canvas(names: list[str]) -> list[AnswerColumns]:
    """The score column is headed by the points possible, so only its position says whose it is."""
    questions = [c for c, name in enumerate(names[:-1]) if re.match(r"\d+:( |$)", name)]
    if not any(re.fullmatch(r"\d[\d.,]*", names[column + 1]) for column in questions):
        return []
    no_points = {*questions, *(c for c, name in enumerate(names) if name.lower() == "n correct")}
    return [
        AnswerColumns(c, None if c + 1 in no_points else c + 1, question=names[c])
        for c in questions
    ]


def _pairs(names: list[str], answer_pattern: str, score_pattern: str) -> list[AnswerColumns]:
    groups = []
    waiting: dict[str, tuple[int, str]] = {}
    for column, name in enumerate(names):
        score = re.fullmatch(score_pattern, name, re.IGNORECASE)
        if score and exact_key(score[1]) in waiting:
            text, question = waiting.pop(exact_key(score[1]))
            if not _is_about_the_student(question):
                groups.append(AnswerColumns(text, column, question=question))
        elif answer := re.fullmatch(answer_pattern, name, re.IGNORECASE):
            waiting[exact_key(answer[1])] = column, answer[1]
    if "question" in answer_pattern:  # Gradescope puts the score on either side of the response
        for key, (text, question) in waiting.items():
            before = [c for c, name in enumerate(names) if exact_key(name) == f"{key} score"]
            groups.append(AnswerColumns(text, before[0] if before else None, question=question))
    return sorted(groups, key=lambda group: group.text)


def _numbered(names: list[str]) -> list[AnswerColumns]:
    """Moodle's `Response 1`, and sheets kept by hand with `Answer 1` or `Q1`, and `Score 1`."""

    def columns(pattern: str) -> dict[str, int]:
        matches = (re.fullmatch(pattern, name.replace("_", " "), re.IGNORECASE) for name in names)
        return {m[m.lastindex or 0]: column for column, m in enumerate(matches) if m}

    question = r"(?:q|question|frage) ?(\d+)"
    answer = r"(?:response|answer|antwort|réponse|respuesta)"
    responses = columns(rf"{answer} ?q?(\d+)|{question} {answer}")
    scores = columns(rf"{SCORE_WORD} ?q?(\d+)|(?:{answer}|q|question) ?(\d+) {SCORE_WORD}")
    wordings = columns(question) if responses else {}
    return [
        AnswerColumns(column, scores.get(n), question=f"Question {n}", wording=wordings.get(n))
        for n, column in (responses or columns(question)).items()
    ]


def _form_without_points(names: list[str]) -> list[AnswerColumns]:
    return [
        AnswerColumns(column, question=name)
        for column, name in enumerate(names)
        if name and not role_of(name) and not _is_about_the_student(name)
    ]


def _is_about_the_student(name: str) -> bool:
    return role_of(name) == "id" or bool(ABOUT_THE_STUDENT.fullmatch(loose_key(name)))
