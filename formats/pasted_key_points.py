"""Key points from a list as teachers type it, or copy it from a document or a spreadsheet."""

import re

from msgspec import Struct, structs

from ..datasets.scale import score_name, typed_number

SIGN, FRACTION = r"[-−–+]|(?:minus|deduct|subtract|lose|take off) ", r"(?:\d ?)?[½¼¾⅓⅔]"
WORTH = rf"(?P<sign>{SIGN})?(?P<amount>{FRACTION}|(?:\d )?\d/[1-9]|\d*[.,]\d\d?|\d{{1,3}})"
PTS, PAUSE = r" ?pts?\b\.?", r"(?: ?[:|]| [-–—](?= )|—)"
UNIT = rf"(?:{PTS}| ?(?:points?|marks?)\b)(?P<off> off\b)?"
SURE = (
    rf"^{WORTH}{UNIT}(?:{PAUSE}|,| for | if )",
    rf"[(\[](?:worth )?{WORTH}{UNIT}[)\]]",
    rf"(?:{PAUSE}|[,;.=] |…) ?{WORTH}{UNIT}\.?$",
    rf"(?:^| ){WORTH}{PTS}(?: |$)(?!off)",
)
# These may be text too, as in "2 points define a line", "Net ATP: 2" or "as in equation (2)".
DOUBTFUL = (
    rf"^{WORTH}{UNIT} ",
    rf" {WORTH}{UNIT}\.?$",
    rf"^[(\[]{WORTH}[)\]] ",
    rf" [(\[]{WORTH}[)\]]\.?$",
    rf"^(?={SIGN}|{FRACTION}|0[.,]\d|[\d.,]+{PAUSE} ){WORTH}{PAUSE}?(?: for| if)? ",
    rf"(?:{PAUSE} |, | (?={SIGN}|{FRACTION})){WORTH}$",
)
BULLET = r"[•◦▪■●○·‣*§☐✓\uf000-\uf0ff]|[-–—](?![\d.,½¼¾⅓⅔])|o\t"
NUMBERING = r"(?:\d\d?|[a-z]|[ivx]+)\)|\([a-z]\)|\d\d?\.(?!\d)|(?:[a-z]|[ivx]+|[A-Z](?=.\t))\.\s"
QUOTED_CELL = re.compile(r'(?<![^\t\n])"([^"\t]*\n[^"\t]*)"(?![^\t\r\n])')  # it has line breaks
COUNTER = re.compile(r"^\(?(\d+)(?:\)|\t|:| [-–—] )")
HEADING = r"\D*:|(?:total|max|maximum|out of)\W*[\d.,]+\s*\w*\W*|(?:\D*\t)?(?:points|marks)(\t\D*)?"


class Row(Struct):
    text: str
    points: str = ""
    feedback: str = ""
    doubt: str = ""  # what to look at before it is saved
    number: int | None = None  # the key point's, once it is saved


def pasted_key_points(pasted: str) -> tuple[list[Row], list[str]]:
    """The key points, and the lines that are none, such as headings."""
    rows = QUOTED_CELL.sub(lambda cell: " ".join(cell[1].split()), pasted).splitlines()
    rows = [re.sub(r"[^\S\t]+", " ", row).strip() for row in rows if row.strip()]
    others = [row for row in rows if re.fullmatch(HEADING, row, re.IGNORECASE)]
    lines = [re.sub(f"^(?:{BULLET}|{NUMBERING})", "", r).strip() for r in rows if r not in others]
    counters = [int(start[1]) for line in lines if (start := COUNTER.match(line))]
    if counters[1:] and counters == list(range(1, len(lines) + 1)):
        lines = [COUNTER.sub("", line).strip() for line in lines]
    found = [_key_point(line, SURE + DOUBTFUL) for line in lines if line]
    if 2 * sum(bool(own.points) for own in found) <= len(found):  # no habit of this list
        found = [_key_point(line, SURE) for line in lines if line]
    # Beside other points, a line without any may be a heading, or lose points.
    usual = "" if any(own.points for own in found) else "1"
    lacking = {"points": usual, "doubt": "No points were found in this line."}
    return [own if own.points else structs.replace(own, **lacking) for own in found], others


def _key_point(line: str, patterns: tuple[str, ...]) -> Row:
    cells = [cell.strip() for cell in line.split("\t") if cell.strip()]
    for at, cell in reversed(list(enumerate(cells)) if cells[1:] else []):
        if found := re.fullmatch(rf"[(\[]?{WORTH}(?:{UNIT})?[)\]]?", cell, re.IGNORECASE):
            text, *others = cells[:at] + cells[at + 1 :]
            return Row(text, _points(found), " ".join(others))
    text, feedback = cells[0], " ".join(cells[1:])
    for pattern in patterns:
        if found := re.search(pattern, text, re.IGNORECASE):
            after = re.sub(rf"^{PAUSE}|^\.$", "", text[found.end() :])
            rest = f"{text[: found.start()].rstrip(' :,–—-')} {after.strip()}"
            doubt = f"Check that “{text}” is worth {_points(found)}. The number may be part of it."
            return Row(rest.strip(), _points(found), feedback, "" if pattern in SURE else doubt)
    return Row(text, "", feedback)


def _points(found: re.Match[str]) -> str:
    is_lost = found["sign"] not in (None, "+") or found.groupdict().get("off")
    return "-" * bool(is_lost) + score_name(round(typed_number(found["amount"]) or 0, 2))
