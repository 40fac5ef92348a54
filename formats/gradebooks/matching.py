"""Which row of a gradebook is which student's. In any doubt, none is."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from ...datasets.results import Totals
from ...support.errors import ShortscoreError
from ...support.spreadsheet_text import unguard
from ...support.wording import some_of
from ..columns.names import NO_STUDENT, loose_key
from ..tables.table import exact_key

# Identifiers are compared only within a kind: a Canvas ID is no student number.
KINDS = {
    "id": "id user_id canvas_id canvas_user_id",
    "student number": "sis_id sis_user_id student_id sid id_number student_number matrikelnummer "
    "external_reference",
    "login": "username login login_id sis_login_id",
    "email": "email email_address recipient_email e_mail_adresse",
    "name": "name student student_name full_name",
    "first name": "first_name given_name vorname",
    "last name": "last_name surname family_name nachname",
}
NAME = "name"
_KIND_OF = {loose_key(name): kind for kind, names in KINDS.items() for name in names.split()}


def kind_of(column: str) -> str | None:
    return _KIND_OF.get(loose_key(column))


def paired(totals: Totals, own: str, theirs: str, among: Sequence[str]) -> Totals:
    """With the user's word that their column `own` holds what the gradebook calls `theirs`."""
    own = _among(own, totals.identifier_columns, "The scores have")
    theirs = _among(theirs, among, "The gradebook has")

    def renamed(cells: Mapping[str, str]) -> dict[str, str]:
        others = {c: cells[c] for c in cells if c != own and kind_of(c) != kind_of(theirs)}
        return others | {theirs: cells.get(own, "")}

    students = [replace(each, identifiers=renamed(each.identifiers)) for each in totals.students]
    return replace(totals, students=students)


def _among(name: str, columns: Sequence[str], who_has: str) -> str:
    for column in columns:
        if exact_key(column) == exact_key(name):
            return column
    raise ShortscoreError(
        f"{who_has} no column '{name}' that says who a student is. Take one of: {some_of(columns)}."
    )


class Identity(NamedTuple):
    name: str
    keys: dict[str, str]  # by kind


class MatchedRow(NamedTuple):
    row: int | None
    doubt: str = ""  # why there is no row
    is_by_name: bool = False


def identity_of(identifiers: Mapping[str, str], name: str = "") -> Identity:
    """From cells by the names of their columns."""
    cells = {column: unguard(cell.strip()) for column, cell in identifiers.items()}
    filled = {column: cell for column, cell in cells.items() if cell not in NO_STUDENT}
    known = {kind: cell for column, cell in filled.items() if (kind := kind_of(column))}
    parts = [known.pop(part, "") for part in ("first name", "last name")]
    name = known.pop(NAME, "") or " ".join(parts).strip() or name
    keys = {kind: exact_key(cell) for kind, cell in known.items()}
    if addresses := [key for key in keys.values() if "@" in key]:  # many logins are addresses
        keys.setdefault("email", addresses[0])
    words = sorted(re.findall(r"[^\s,]+", exact_key(name)))
    if len(words) > 1 or (words and ord(words[0][0]) >= 0x2E80):  # Chinese names have no space
        keys[NAME] = " ".join(words)
    return Identity(name or next(iter(filled.values()), "(no name)"), keys)


def match(students: Sequence[Identity], rows: Mapping[int, Identity]) -> list[MatchedRow]:
    """One for each student."""
    ids = {student.keys.get("id") for student in students}
    if ids == set(map(str, range(1, len(students) + 1))):  # they only count the responses
        students = [
            Identity(name, {kind: key for kind, key in keys.items() if kind != "id"})
            for name, keys in students
        ]
    rows_with = defaultdict(set)
    for number, row in rows.items():
        for key in row.keys.items():
            rows_with[key].add(number)
    names = Counter(student.keys.get(NAME) for student in students)

    def own_row(keys: dict[str, str]) -> MatchedRow:
        by_id = {row for key in keys.items() if key[0] != NAME for row in rows_with[key]}
        found = by_id or rows_with[NAME, keys.get(NAME, "")]
        if not found:
            return MatchedRow(None, "not in the gradebook")
        if len(found) > 1 or (not by_id and names[keys[NAME]] > 1):
            return MatchedRow(None, "could be more than one student")
        (row,) = found
        if kind := _contradiction(keys, rows[row].keys):
            return MatchedRow(None, f"row {row} has another {kind}")
        return MatchedRow(row, is_by_name=not by_id)

    matches = [own_row(student.keys) for student in students]
    claims = Counter(each.row for each in matches)
    return [
        each
        if each.row is None or claims[each.row] == 1
        else MatchedRow(None, f"row {each.row} fits more than one total")
        for each in matches
    ]


def _contradiction(own: dict[str, str], other: dict[str, str]) -> str:
    shared = [kind for kind in own if kind in other]
    differing = [kind for kind in shared if kind != NAME and own[kind] != other[kind]]
    # A form's `ID` numbers its responses, so a bare `id` does not outweigh a login or an address.
    if differing == ["id"] and set(shared) - {"id", NAME}:
        return ""
    if differing:
        return differing[0]
    # A name is spelt in many ways, but a bare `id` is too weak to outweigh a wholly different one.
    if set(shared) == {"id", NAME} and not set(own[NAME].split()) & set(other[NAME].split()):
        return NAME
    return ""
