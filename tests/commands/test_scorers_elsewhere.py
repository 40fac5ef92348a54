from dataclasses import replace
from pathlib import Path

import pandas as pd
import polars as pl
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline

import shortscore
from shortscore import Answer, Corpus, Prompt, ShortscoreError

SAMPLE = ["prompt", "strategy", "size", "repeat"]
TRAIN = [Answer(f"t{n}", f"text {n}", n % 3) for n in range(9)]
TEST = [Answer("a", "=1+1", 0), Answer("b", "two", 1), Answer("b", "three", 2)]
UNEVEN = Prompt("1.10", TRAIN, TEST, ["0", "0.25", "2"], "Why?", ["One.", "Two."], "Be kind.")
CORPUS = Corpus("mine", [UNEVEN])
HEADER = "prompt,strategy,size,repeat,id,prediction\n"
ROWS = "1.10,all,9,0,a,0\n1.10,all,9,0,b,0.25\n1.10,all,9,0,b (2),2\n"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def brought_back(text, corpus=CORPUS, **options):
    Path("mine.csv").write_text(text)
    options = {"sizes": "all", "jobs": 1, "out": "run"} | options
    return shortscore.curve(corpus, backend="predictions:mine.csv", **options)


def pipeline():
    return make_pipeline(TfidfVectorizer(), Ridge())


def test_a_pipeline_outside_gets_the_results_that_it_gets_inside():
    options = {"prompt": ["spoon", "meadow"], "sizes": "16,all", "repeats": 2, "seed": 3}
    shortscore.export("sample", format="samples", out="out", **options)
    pool, test, samples = (pd.read_csv(f"out/{name}.csv") for name in ("pool", "test", "samples"))
    parts = []
    for key, sample in samples.merge(pool, on=["prompt", "id"]).groupby(SAMPLE):
        own = test[test.prompt == key[0]].assign(**dict(zip(SAMPLE, key, strict=True)))
        parts.append(
            own.assign(prediction=pipeline().fit(sample.text, sample.score).predict(own.text))
        )
    pd.concat(parts).sample(frac=1, random_state=0).to_csv("mine.csv")

    outside = shortscore.curve("sample", backend="predictions:mine.csv", jobs=2, **options)
    inside = shortscore.curve("sample", backend=[pipeline()], jobs=1, **options)
    outside, inside = (run.results.sort(SAMPLE) for run in (outside, inside))
    assert len(outside) == 6 and outside["qwk"].min() > 0
    assert outside["qwk"].to_list() == inside["qwk"].to_list()
    assert outside["rmse"].to_list() == pytest.approx(inside["rmse"].to_list())


def test_the_files_hold_no_score_but_the_samples():
    texts = shortscore.export(CORPUS, format="samples", sizes="0,2", repeats=1).texts
    assert sorted(texts) == ["pool.csv", "questions.csv", "samples.csv", "test.csv"]
    assert texts["test.csv"] == "prompt,id,text\n1.10,a,'=1+1\n1.10,b,two\n1.10,b (2),three\n"
    assert texts["pool.csv"].startswith("prompt,id,text\n1.10,t0,text 0\n")
    assert texts["questions.csv"].splitlines() == [
        "prompt,question,scale,reference,rubric,seed",
        "1.10,Why?,0;0.25;2,One.,Be kind.,0",
        "1.10,Why?,0;0.25;2,Two.,Be kind.,0",
    ]
    header, empty, *graded = texts["samples.csv"].splitlines()
    assert (header, empty) == ("prompt,strategy,size,repeat,id,score", "1.10,random,0,0,,")
    assert len(graded) == 2
    assert set(graded) < {f"1.10,random,2,0,{a.id},{UNEVEN.score_names[a.score]}" for a in TRAIN}


def test_unseen_questions_come_with_the_others_and_return_at_size_0():
    other = replace(UNEVEN, id="other", test=())
    corpus = Corpus("mine", [replace(UNEVEN, train=())], background=[other])
    texts = shortscore.export(corpus, format="samples").texts
    assert texts["samples.csv"].splitlines()[1:] == ["1.10,random,0,0,,"]
    assert "other,t1,text 1,0.25\n" in texts["background.csv"]
    run = brought_back(HEADER + ROWS.replace("all,9", "random,0"), corpus)
    assert run.results.select("size", "accuracy").rows() == [(0, 1)]


def test_an_export_never_overwrites_its_input():
    Path("pool.csv").write_text("text,score\n" + "yes,1\nno,0\n" * 8)
    with pytest.raises(ShortscoreError, match="would overwrite the input"):
        shortscore.export("pool.csv", format="samples", out=".")
    assert len(list(Path().iterdir())) == 1


def test_numbers_are_on_the_prompts_own_scale_as_r_writes_them():
    rows = (
        '"1";"1.10";"all";9;0;"a";-3',
        '"2";"1.10";"all";9;0;"b";1,05',
        '"3";"1.10";"all";9;0;"b (2)";1,4',
    )
    header = '"";"prompt";"strategy";"size";"repeat";"id";"prediction"'
    (fit,) = brought_back("\n".join([header, *rows])).results.to_dicts()
    assert fit["predictions"] == [0, 1, 2]
    assert fit["rmse"] == pytest.approx(((0 + 0.8**2 + 0.6**2) / 3) ** 0.5)


def test_labels_go_by_name():
    corpus = Corpus("mine", [replace(UNEVEN, score_names=["no", "odd", "yes"], ordered=False)])
    rows = HEADER + "1.10,all,9,0,b (2),No\n1.10,all,9,0,a,yes\n1.10,all,9,0,b,"
    with pytest.raises(ShortscoreError, match=r"'1' is no score .* one of: no, odd, yes"):
        brought_back(rows + "1", corpus, out="refused")
    assert brought_back(rows + "odd", corpus).results["predictions"].to_list() == [[2, 1, 0]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + ROWS.replace("1.10,all,9,0,a,0\n", ""), "missing for the ids a in prompt '1.10'"),
        (HEADER + ROWS + "1.10,all,9.0,0,a,2\n", "row 5.*duplicate prediction for 'a'"),
        (HEADER + ROWS + "1.10,all,9,0,z,2\n", "'z' is no test answer"),
        (HEADER + ROWS + "1.10,all,9,0,t1,2\n", "'t1' is a training answer"),
        (HEADER + ROWS + "1.10,random,4,0,z,2\n", "'z' is no test answer"),
        (HEADER + ROWS.replace("1.10", "1.1"), "there is no prompt '1.1'"),
        (HEADER + ROWS.replace("all", "random"), "no rows .* strategy all, size 9, repeat 0"),
        (HEADER + ROWS.replace(",9,", ",many,"), "'many' is no whole number"),
        (HEADER + ROWS.replace("0.25", "NA"), "'NA' is no score"),
        (HEADER + ROWS.replace("0.25", "inf"), "'inf' is no score"),
        (HEADER + ROWS.replace("0.25", ""), "'' is no score"),
        (HEADER.replace("prediction", "score") + ROWS, "fails that for prediction"),
        ((HEADER[:-1] + ",seed\n") + ROWS.replace("\n", ",7\n"), "with the seed 7"),
    ],
)
def test_what_does_not_fit_is_refused_before_any_fit(text, message):
    with pytest.raises(ShortscoreError, match=message):
        brought_back(text)
    assert not list(Path().glob("run/**/*.parquet"))


def test_the_seed_of_an_export_in_the_same_folder_is_checked():
    shortscore.export(CORPUS, format="samples", sizes="all", seed=5, out=".")
    with pytest.raises(ShortscoreError, match="seed 5, and this run's is 0"):
        brought_back(HEADER + ROWS, out="refused")
    assert brought_back(HEADER + ROWS, seed=5).results["qwk"].to_list() == [1]


def test_samples_and_prompts_that_are_not_asked_for_are_left():
    corpus = Corpus("mine", [UNEVEN, replace(UNEVEN, id="2")])
    more = ROWS.replace("1.10", "2") + ROWS.replace("all,9", "random,4")
    run = brought_back(HEADER + ROWS + more, corpus, prompt="1.10")
    assert len(run.results) == 1
    assert any("left out 2 samples" in note for note in run.notes)


def test_a_changed_file_does_not_bring_back_the_old_results():
    assert brought_back(HEADER + ROWS).results["predictions"].to_list() == [[0, 1, 2]]
    changed = brought_back(HEADER + ROWS.replace("a,0", "a,2"))
    assert changed.results["predictions"].to_list() == [[2, 1, 2]]


def test_a_variant_draws_the_samples_of_its_corpus():
    variant = replace(CORPUS, name="mine-3-way", variant_of="mine")
    options = {"sizes": "4", "repeats": 3}
    exported = [shortscore.export(c, format="samples", **options).texts for c in (CORPUS, variant)]
    assert exported[0] == exported[1]
    run = shortscore.curve(variant, features="length", jobs=1, **options)
    drawn = [f"t{row}" for rows in run.results.sort("repeat")["sample"] for row in rows]
    assert drawn == pl.read_csv(exported[0]["samples.csv"].encode())["id"].to_list()


def test_a_clusters_workers_need_no_copy_of_the_file(monkeypatch):
    distributed = pytest.importorskip("distributed")
    settings = {"n_workers": 1, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**settings) as cluster:
        Path("apart").mkdir()
        monkeypatch.chdir("apart")  # where the worker does not look
        run = brought_back(HEADER + ROWS, scheduler=cluster.scheduler_address)
    assert run.results["qwk"].to_list() == [1]
