from pathlib import Path

import pandas as pd
import polars as pl
import pytest

from shortscore import score, select

CASES = Path(__file__).parents[1] / "formats" / "cases"


@pytest.mark.parametrize("library", [pd, pl])
@pytest.mark.parametrize("name", ["canvas-ungraded.csv", "qualtrics.csv", "moodle-4.csv"])
def test_an_export_as_a_data_frame_is_selected_from_and_scored(library, name):
    export = library.read_csv(CASES / name)
    sheet = select(export, n=3).table
    assert type(sheet) is type(export) and len(sheet) == 6
    graded = {column: list(sheet[column]) for column in sheet.columns} | {"score": [0, 1, 2] * 2}
    result = score(export, graded=library.DataFrame(graded))
    assert [(each.answers, each.graded) for each in result.questions] == [(16, 3)] * 2
    assert len(result.table) == len(export)
