"""A model of an earlier release knows each answer as one line."""

from pathlib import Path

import pandas as pd
import pytest

import shortscore
from shortscore.scorer.saved_models.archive import load_models


@pytest.mark.parametrize("name", ["quiz.model", "hints.model"])
def test_an_indented_copy_is_flagged_and_gets_no_persons_grade(name):
    path = Path(__file__).with_name(name)
    model = load_models(path)[0]
    line = max(model.texts, key=len)
    indented = line.replace(" ", "\n    ", 2)
    answers = pd.DataFrame({"prompt": model.id, "text": [line, indented], "hint": 1})
    scored = shortscore.score(answers, model=path, hint_column="hint").table
    assert list(scored.scored_by) == ["person", "model"]
    assert list(scored.needs_review) == [False, True]
    assert "indented" in scored.review_reason[1]
