"""Ticks from the columns `point_1`, `point_2`, …, and the grades that follow from them."""

import re
from collections.abc import Mapping, Set
from dataclasses import replace
from functools import cache

from ...datasets.pairing import Reworded, pair_key_points
from ...datasets.question import Question
from ...datasets.rubric import KeyPoint, Ticks
from ...datasets.scale import Score
from ...support.messages import ShortscoreError, shortened
from ..columns.layout import AS_WRITTEN, KEY_POINTS, point_number
from ..columns.score_cells import NOT_GRADED
from ..earlier_results import predicted_points, records_in
from ..tables.table import exact_key
from .answer_file import AnswerFile
from .grades import FALSE, TRUE, Zeros, with_grades

CHECKS, CROSSES = {"✓", "✔", "☑", "✅", "√"}, {"✗", "✘", "❌"}
LISTED = re.compile(r"^(\d\d?)\. (.*) \([-+]", re.MULTILINE)  # a key point, as a sheet shows it


def tick_columns(file: AnswerFile, question: Question) -> dict[int, int]:
    """By the number in their names. Beside other questions, a name ends in `: QUESTION`."""
    found: dict[int, int] = {}
    id = exact_key(question.id)
    for column, name in enumerate(file.table.header):
        whose = name.partition(":")[2] if len(file.layout.answers) > 1 else id
        if (number := point_number(name)) is None or exact_key(whose) not in ("", id):
            continue
        if (found.setdefault(number, column) != column or not whose) and question.key_points:
            raise ShortscoreError(
                f"In {file.name}, it is not clear which key point '{name}' is for. Keep one column "
                f"for each, named as in 'point_{number}{f': {question.id}' * file.layout.is_wide}'."
            )
    return found


def ticks_in(file: AnswerFile, question: Question, columns: Mapping[int, int]) -> list[Ticks]:
    """What each answer's cells say, by the columns' numbers. An empty cell judges nothing."""
    table, rows = file.table, file.places[question.id].rows
    cells = {table.columns[c][row]: (row, c) for c in columns.values() for row in reversed(rows)}
    words = {cell: re.sub(r"[.,]0+$|\ufe0f", "", exact_key(cell)) for cell in cells}
    checks = CHECKS.intersection(words.values())
    yes = {*TRUE, "y", *(checks or {"x"})}  # beside ✓, an x may well mean no
    known = {*yes, *FALSE, "n", *(CROSSES if checks else ())}
    for cell, word in words.items():
        if question.key_points and word not in known and not NOT_GRADED.fullmatch(word):
            raise ShortscoreError(
                f"{table.where(*cells[cell])}: '{shortened(cell)}' is no clear tick. Type 1 if the "
                "answer has this key point, whatever it is worth, or else 0. For part of its "
                "points, also type the answer's whole score."
            )

    def saying(row: int, wanted: set[str]) -> frozenset[int]:
        return frozenset(n for n, c in columns.items() if words[table.columns[c][row]] in wanted)

    return [Ticks(saying(row, yes), saying(row, known)) for row in rows]


def _changed(ticks: Ticks, before: Ticks | None) -> frozenset[int]:
    return ticks.made ^ before.made | ticks.judged ^ before.judged if before else ticks.judged


class TickCells:
    """A question's ticks in a file. `typed` has a person's, by position, as the file numbers them.

    In a scored file, those are the ones that differ from what `score` wrote, even if emptied.
    """

    def __init__(self, file: AnswerFile, question: Question, reworded: Reworded | None) -> None:
        self._file, self._question, self.records = file, question, records_in(file, question)
        self._pairs = cache(lambda then: pair_key_points(then, question, file.name, reworded))
        self._rows, self._lists = file.places[question.id].rows, file.table.named(KEY_POINTS)
        columns, predicted = tick_columns(file, question), predicted_points(file, question)
        self._numbered, rubric = {*predicted, *columns}, question.key_points
        groups = (columns, predicted) if self._numbered else ()
        cells = zip(*(ticks_in(file, question, group) for group in groups), strict=True)
        listed = max((len(own.key_points) if own else 0 for own in self.records), default=0)
        numbers = frozenset(range(1, max(len([*(rubric or ())]), listed) + 1))
        self.typed, corrected = {}, {}
        for at, (theirs, ours) in enumerate(cells):
            record = self.records[at] if file.is_returned else None
            if ours.judged and not record and rubric:
                raise ShortscoreError(
                    f"{file.name} has lost cells of its column {AS_WRITTEN}, which tells your "
                    "ticks from the model's. Put them back, or delete the predicted ticks too."
                )
            before, written = (record.their_ticks, record.ticks) if record else (None, None)
            changed = _changed(theirs, before)
            if changed and before and theirs.judged and ours.judged:
                made = ours.made - changed | theirs.made & changed
                corrected[at] = Ticks(made, ours.judged | changed)
            elif changed and columns:
                self.typed[at] = theirs
            elif predicted and record and _changed(ours, written) & (numbers | ours.made):
                corrected[at] = ours
        if rubric:
            self._fill_empty_cells(columns, numbers, listed)
        self.typed |= corrected
        ticked = (at for at, own in self.typed.items() if own.made)
        if not rubric and any(question.grades[at] is None for at in ticked):
            raise ShortscoreError(
                f"{file.name} has ticks for '{question.name}', but no key points were given for "
                "it. Add them on a project's page, or else give --questions a file with the "
                "columns prompt, key_point and points."
            )

    def now(self, at: int, ticks: Ticks, score: Score | None = None) -> Ticks:
        """Under today's key points. The score overrides, unless it is their sum now or was then."""
        rubric, then = self._question.key_points, (own := self.records[at]) and own.rubric
        assert rubric
        table, row = self._file.table, self._rows[at]
        shown = [] if then else LISTED.findall("".join(table.columns[c][row] for c in self._lists))
        points = then or tuple(KeyPoint(int(number), text, 0) for number, text in shown)
        pairs = self._pairs(points)
        moved = {old.number for old in points if pairs[old.number] not in (None, old.number)}
        if odd := ticks.made - pairs.keys() | moved - self._numbered:
            raise ShortscoreError(
                f"{table.name}, row {table.row_numbers[row]}: point_{min(odd)} does not fit the "
                f"key points of '{self._question.name}'. Keep such columns as shortscore wrote "
                "them, with a new key point last. In your own file, number them as in --questions."
            )
        score = None if then and not then.beside(ticks, score).is_overridden else score
        ticks = ticks.renumbered(pairs)
        return ticks if ticks.is_overridden else rubric.beside(ticks, score)

    def _fill_empty_cells(self, columns: Mapping[int, int], numbers: Set[int], listed: int) -> None:
        """They are 0 where a grader types only the 1s, and else wait for their tick."""
        typed, question = {at: own for at, own in self.typed.items() if own.judged}, self._question
        with_zeros = {own for own in typed.values() if own.made and own.made != own.judged}
        # Until a 0 is typed, a sheet's row that was passed over may have none of the key points.
        is_open = self._file.is_from_select and all(t.made == t.judged for t in typed.values())
        above = (at for at in range(max(typed, default=0)) if is_open and at not in typed)
        passed = [at for at in above if question.keys[at] and question.grades[at] is None]
        for number in sorted(columns.keys() & numbers):
            gaps = passed or [at for at, own in typed.items() if number not in own.judged]
            may_be_new = len(gaps) == len(typed) and number > listed
            is_gap = all(number in t.judged for t in with_zeros) if with_zeros else may_be_new
            if passed or (gaps and is_gap):
                place = self._file.table.where(self._rows[gaps[0]], columns[number])
                raise ShortscoreError(
                    f"{place}: this empty cell may mean 0, or that nobody has judged it. Type 1 or "
                    f"0 in every cell of a graded row{', or delete this row' * bool(passed)}."
                )
        if not with_zeros:
            self.typed |= {at: own._replace(judged=frozenset(columns)) for at, own in typed.items()}


def _untouched_boxes(
    file: AnswerFile, question: Question, typed: Mapping[int, Ticks], zeros: Zeros | None
) -> set[int]:
    """A spreadsheet's checkbox says FALSE from the start, also where nobody has graded."""
    rows, columns = file.places[question.id].rows, [*tick_columns(file, question).values()]
    if not question.key_points or zeros == "graded" or len(typed) < len(rows):
        return set()
    cells = ({exact_key(file.table.columns[column][row]) for column in columns} for row in rows)
    found = {at for at, own in enumerate(cells) if own == {"false"} and question.grades[at] is None}
    if not zeros and (written := [at for at in sorted(found) if question.keys[at]]):
        raise ShortscoreError(
            f"{file.table.where(rows[written[0]], columns[0])}: no box of this row is ticked, so "
            "it may not be graded yet. Empty the cells of the rows that are not, or type the score "
            "of those that are. In a file of answers, --zeros ungraded or graded says it of all."
        )
    return found


def with_grades_and_ticks(
    file: AnswerFile, zeros: Mapping[str, Zeros | None], reworded: Reworded | None = None
) -> AnswerFile:
    def ticked(question: Question) -> Question:
        cells, rubric = TickCells(file, question, reworded), question.key_points
        untouched = _untouched_boxes(file, question, cells.typed, zeros.get(question.id))
        ticks = {
            at: cells.now(at, own, question.grades[at])
            for at, own in cells.typed.items()
            if at not in untouched
            # An empty answer has no faults, and must not get full credit for that.
            if rubric and (question.keys[at] or own.made or not rubric.only_deducts)
        }
        ticks = {at: own for at, own in ticks.items() if own.judged}  # or all its points are gone
        return question.changed(ticks=ticks).with_totals() if rubric else question

    return replace(file, questions=list(map(ticked, with_grades(file, zeros).questions)))
