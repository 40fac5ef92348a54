"""Work that is left out for speed changes no result."""

import numpy as np
import polars as pl
import pytest

import shortscore as ss
from shortscore.features import documents
from shortscore.scorer.saved_models import archive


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
