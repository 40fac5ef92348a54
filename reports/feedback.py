"""A sheet for each student, which holds nothing of any other: as pages, and for mail merge."""

import io
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from jinja2 import Environment, PackageLoader

from ..datasets.feedback import feedback_of
from ..datasets.question import titles_of
from ..datasets.results import Origin, StudentTotal
from ..datasets.scale import Score, readable_score
from ..formats.outputs import decimal_mark
from ..formats.tables.sheet import Sheet
from ..formats.tables.writing import sheet_bytes
from ..grading.audit.names import Classmates
from ..grading.downloads import text_columns, total_columns, written_total
from ..grading.totals import ClassTotals

ENDINGS = (".zip", ".html", ".csv", ".xlsx")
TEMPLATES = Environment(loader=PackageLoader(__package__, "renderers/templates"), autoescape=True)
BY_MODEL = " Scored by a model: no person has graded this answer."


class StudentSheet(NamedTuple):
    name: str
    ids: list[str]
    total: str
    answers: list[tuple[str, str, list[str]]]  # the question, the answer, and its score and remarks

    def as_text(self) -> str:
        parts = ("\n".join([asked, f"> {text}", *said]) for asked, text, said in self.answers)
        return "\n\n".join([self.total, *parts]).strip()


class FeedbackSheets:
    """A score or total that waits is left off, or with `include_waiting` shown as not final."""

    def __init__(self, totals: ClassTotals, include_waiting: bool = False) -> None:
        self._totals, self._include_waiting = totals, include_waiting
        self._classmates = Classmates(totals.students)
        self._titles = titles_of([own.id for own in totals.file.questions])
        self._sheets = list(map(self._sheet, totals.students, totals.scores.counting))

    def content(self, ending: str) -> bytes:
        if ending == ".zip":
            return _zipped(self._separate())
        return _page(self._sheets) if ending == ".html" else sheet_bytes(self.table(), ending)

    def all_three(self) -> bytes:
        files = {"To print.html": self.content(".html"), "Mail merge.xlsx": self.content(".xlsx")}
        return _zipped(files | {f"Students/{name}": own for name, own in self._separate().items()})

    def table(self) -> Sheet:
        file, columns = self._totals.file, total_columns(self._totals, self._include_waiting)
        columns += text_columns("Feedback", [own.as_text() for own in self._sheets])
        return Sheet(columns, file.table, decimal_mark=decimal_mark(file))

    def _separate(self) -> dict[str, bytes]:
        """The names are safe, and distinct also where case and the form of accents do not count."""
        files, taken = {}, Counter[str]()
        for sheet in self._sheets:
            whose = unicodedata.normalize("NFKC", " ".join([sheet.name, *sheet.ids[:1]]))[:55]
            signs = (c if unicodedata.category(c)[0] in "LMN" or c in "-.@" else " " for c in whose)
            name = " ".join(["Feedback", *"".join(signs).split()])
            taken[same := name.upper().casefold()] += 1
            files[f"{name}{f' ({taken[same]})' * (taken[same] > 1)}.html"] = _page([sheet])
        return files

    def _sheet(self, student: StudentTotal, answers: Mapping[int, int]) -> StudentSheet:
        totals, total = self._totals, []
        if (points := written_total(student, totals, self._include_waiting)) is not None:
            without = f", without {', '.join(totals.left_out)}" * bool(totals.left_out)
            total.append(f"Total: {_points(points, totals.points_possible)}{without}.")
        if totals.holds_back(student):
            total.append("Your total is not final yet." if answers else "No attempt was finished.")
        ids = [id for id in dict.fromkeys(student.identifiers.values()) if id not in student.name]
        own = [self._about(student, n, answers[n]) for n in totals.scores.questions if n in answers]
        return StudentSheet(student.name, ids, " ".join(total), own)

    def _about(self, student: StudentTotal, number: int, at: int) -> tuple[str, str, list[str]]:
        totals, title = self._totals, self._titles[number]
        question, scored = totals.file.questions[number], totals.scores.questions[number][at]
        comments = {} if scored.is_disputed else totals.comments.get(number, {})
        typed = question.texts[at].strip(), comments.get(at, "")
        text, comment = (self._classmates.left_out_of(own, question, student) for own in typed)
        result = ["This answer has no final score yet."]
        if scored.score is not None and (self._include_waiting or not scored.waits):
            is_systems = question.keeps_scores and scored.origin is Origin.FILE
            who = "the quiz system" if is_systems else scored.grader or "a person"
            points = _points(scored.score, question.out_of) + ", not final" * scored.waits
            # That it was graded as a copy or in a group would tell of a classmate's answer.
            source = f" Graded by {who}." if scored.is_grade else BY_MODEL * bool(text)
            result = [f"Score: {points}.{source}", *feedback_of(question.key_points, scored)]
        heading = title if question.wording in title else f"{title}: {question.wording}"
        return heading, text or "(no answer)", [*result, *filter(None, [comment])]


def _points(score: Score, out_of: float | None) -> str:
    has_top = out_of and not isinstance(score, str)
    return readable_score(score) + (f" of {readable_score(out_of)}" if has_top else "")


def _page(sheets: Sequence[StudentSheet]) -> bytes:
    return TEMPLATES.get_template("feedback.html").render(sheets=sheets).encode()


def _zipped(files: Mapping[str, bytes]) -> bytes:
    with ZipFile(out := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)
    return out.getvalue()
