"""Work that is left out for speed changes no result."""

import sys

import numpy as np
import polars as pl
import pytest
from rich.progress import Progress

import shortscore as ss
from shortscore.features import documents
from shortscore.scorer.process import process
from shortscore.scorer.saved_models import archive
from shortscore.support import progress
from shortscore.support.messages import shown


def test_an_answer_alone_is_scored_as_among_others(corpus):
    (prompt,) = corpus("sample").select(["meadow"])
    graded = [*prompt.train, *prompt.test]
    texts = [f"{answer.text} {ending}" for ending in ("", "I think") for answer in graded]
    scorer = ss.Scorer().fit(texts, [answer.score for answer in graded] * 2)
    assert scorer._model.scorer.process.settings.key_weight
    new = ["", "?", "zzz", texts[0], *(answer.text[3:] for answer in graded[:20])]
    alone = np.vstack([scorer.predict_proba([text]) for text in new])
    assert alone == pytest.approx(scorer.predict_proba(new), abs=1e-4)
    assert [scorer.predict([text])[0] for text in new] == scorer.predict(new).tolist()


def test_only_the_models_of_the_questions_asked_are_loaded(corpus, tmp_path, monkeypatch):
    rows = [(p.id, a.text, a.score) for p in corpus("sample").prompts for a in p.train[:20]]
    table = pl.DataFrame(rows, ["prompt", "text", "score"], orient="row")
    trained = ss.train(table, out=tmp_path / "all.model")
    loaded, load = [], archive.from_fields
    monkeypatch.setattr(archive, "from_fields", lambda *a: loaded.append(a[0].id) or load(*a))
    new = pl.DataFrame({"prompt": [rows[-1][0]], "text": [rows[-1][1] + " I think"]})
    scored = ss.score(new, model=tmp_path / "all.model")
    assert loaded == [rows[-1][0]]
    assert scored.table.equals(ss.score(new, model=trained).table)


def test_an_attack_on_gp_splits_no_answer_into_tokens(tmp_path, monkeypatch):
    monkeypatch.delattr(documents, "tokenize")
    attack = ss.attack("sample", prompt="spoon", backend="gp", per_attack=2, jobs=1, out=tmp_path)
    assert len(attack.answers)


@pytest.mark.parametrize("is_terminal", [False, True])
def test_many_grades_are_learned_with_progress(corpus, monkeypatch, capsys, is_terminal):
    monkeypatch.setattr(process, "PROGRESS_FROM", 200)
    monkeypatch.setattr(progress, "LOG_LINE_SECONDS", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    monkeypatch.setattr(Progress, "advance", lambda bars, *_: seen.append(len(bars.tasks)))
    seen, answers = [], corpus("sample").prompts[0].train[:110] * 2
    rows = [(f"{answer.text} {at}", answer.score) for at, answer in enumerate(answers)]
    token = shown.set(True)
    try:
        ss.train(pl.DataFrame(rows, ["text", "score"], orient="row"))
    finally:
        shown.reset(token)
    if is_terminal:  # both bars are in one display
        assert seen == [2, 2, 2, 2, 2, 1]
    else:
        assert "Learning from 220 grades: 40%" in capsys.readouterr().err
