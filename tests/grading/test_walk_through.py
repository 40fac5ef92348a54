import re
import shlex
from collections import Counter
from pathlib import Path

import openpyxl
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from shortscore import qwk

PAGE = Path(__file__).parents[2] / "docs" / "teachers" / "own-answers.md"


def rows_of(path):
    header, *rows = openpyxl.load_workbook(path).active.values
    return [dict(zip(header, row, strict=True)) for row in rows]


def grade(path, truth):
    book = openpyxl.load_workbook(path)
    header, *rows = book.active.rows
    column = {cell.value: position for position, cell in enumerate(header)}
    for row in rows:
        assert row[column["score"]].value is None
        row[column["score"]].value = truth[row[column["id"]].value]
    book.save(path)


def correct_a_marked_row(path, truth):
    rows, book = rows_of(path), openpyxl.load_workbook(path)
    number, row = next(
        (number, row)
        for number, row in enumerate(rows, 2)
        if row["needs_review"] and row["predicted_score"] != truth[row["id"]]
    )
    book.active.cell(1, len(row) + 1, "score")
    book.active.cell(number, len(row) + 1, truth[row["id"]])
    book.save(path)
    return row["id"]


def tfidf_scores(graded, rest):
    """What plain scikit-learn makes of the same grades."""
    models = {}
    for prompt in {row["prompt"] for row in graded}:
        texts, scores = zip(
            *((r["text"], r["score"]) for r in graded if r["prompt"] == prompt), strict=True
        )
        terms = TfidfVectorizer(analyzer="char", ngram_range=(3, 5))
        models[prompt] = make_pipeline(terms, LinearSVC()).fit(texts, scores)
    return [models[row["prompt"]].predict([row["text"] or ""])[0] for row in rest]


def test_the_manuals_walk_through(shortscore, sample, tables):
    truth = {row["id"]: int(row.pop("score")) for row in sample}
    tables[1]("answers.csv", sample)
    commands = re.findall(r"^ +shortscore (.*)$", PAGE.read_text(encoding="utf-8"), re.MULTILINE)
    assert len(commands) == 8
    for arguments in map(shlex.split, commands):
        shortscore(*arguments)
        if arguments[0] == "select":
            grade(arguments[-1], truth)
        elif arguments[-1] == "scored.xlsx":
            corrected = correct_a_marked_row("scored.xlsx", truth)

    after = {row["id"]: row for row in rows_of("corrected.xlsx")}[corrected]
    assert (after["predicted_score"], after["confidence"]) == (truth[corrected], 1)

    first, second = rows_of("to-grade.xlsx"), rows_of("second.xlsx")
    assert list(Counter(row["prompt"] for row in first).values()) == [40, 40, 40]
    assert len({(row["prompt"], row["text"].lower()) for row in first + second}) == 180
    assert sum(row["stands_for"] for row in first) == sum(
        bool(row["text"].strip()) for row in sample
    )

    scored, graded = rows_of("final.xlsx"), {corrected, *(row["id"] for row in first + second)}
    assert [row["id"] for row in scored] == list(truth)
    assert all(row["predicted_score"] == truth[row["id"]] for row in scored if row["id"] in graded)
    rest = [row for row in scored if row["id"] not in graded]
    human = [truth[row["id"]] for row in rest]
    by_peer = tfidf_scores(first + second, rest)
    assert qwk(human, [row["predicted_score"] for row in rest]) > qwk(human, by_peer)

    def accuracy(marked):
        hits = [r["predicted_score"] == truth[r["id"]] for r in rest if r["needs_review"] == marked]
        return sum(hits) / len(hits)

    assert accuracy(True) + 0.15 < accuracy(False)
