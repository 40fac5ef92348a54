"""Weka's classifiers and a user's, as backends, against plain `java`."""

import json
import os
import re
import shlex
import shutil
import subprocess
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import shortscore as package
from shortscore.backends.catalog import BACKENDS
from shortscore.backends.weka import bridge

DATA = ["sample", "--prompt=spoon"]
MATRIX = [*DATA, "--features=word-ngrams:top=40"]
ONE_FIT = ["--sizes=all", "--jobs=1", "--out=run"]
FILTERED = (
    'weka.classifiers.meta.FilteredClassifier -F "weka.filters.unsupervised.attribute.'
    'StringToWordVector -L -tokenizer weka.core.tokenizers.AlphabeticTokenizer" '
    "-W weka.classifiers.functions."
)
OWN_CLASSIFIER = """
package %s;
import weka.core.*;
public class Mine extends weka.classifiers.AbstractClassifier {
    public void buildClassifier(Instances train) {}
    public double[] distributionForInstance(Instance answer) {
        double[] chances = {0.2, 0.2, 0.2};
        int words = 0;
        for (int i = 0; i < answer.classIndex(); i++) words += answer.value(i);
        chances[(words + %d) %% 3] = 0.6;
        return chances;
    }
}
"""
BARE_CLASSIFIER = """
import weka.core.*;
public class Bare implements weka.classifiers.Classifier, java.io.Serializable {
    public void buildClassifier(Instances train) {}
    public double classifyInstance(Instance answer) { return 1; }
    public double[] distributionForInstance(Instance answer) { return new double[] {1, 8, 1}; }
    public Capabilities getCapabilities() {
        return new weka.classifiers.lazy.IBk().getCapabilities();
    }
}
"""


@pytest.fixture
def wekas(shortscore, java):
    """The levels that Weka's command line gives on the export; -1 where it gives none."""

    def predictions(command, jars=()):
        shortscore("export", *MATRIX, "--out=arff")
        options = shlex.split(command)
        files = ["-t", "arff/spoon-train.arff", "-T", "arff/spoon-test.arff", "-p", "0"]
        return levels_in(java(*options, *files, jars=jars))

    return predictions


def levels_in(printed):
    rows = [line.split() for line in printed.splitlines() if line.strip()[:1].isdigit()]
    return [-1 if row[2] == "?" else int(row[2].split(":")[0]) - 1 for row in rows]


def ours(folder="run"):
    return pl.read_parquet(f"{folder}/fits.parquet")["predictions"][0].to_list()


def fit(problem, backend, seed=0):
    task = problem("sample", "spoon")
    learner = BACKENDS.create(backend).prepare(task.matrices["heilman-madnani"], task.levels, seed)
    return learner.fit_predict(np.arange(60), task.train_scores[:60])


def test_the_runs_seed_and_unclassified_answers_are_wekas(shortscore, wekas):
    shortscore("curve", *MATRIX, "--backend=weka:RandomTree -U -N 3", "--seed=7", *ONE_FIT)
    expected = wekas("weka.classifiers.trees.RandomTree -U -N 3 -S 7")
    assert ours() == expected
    assert pl.read_csv("run/results.csv")["unscored"][0] == expected.count(-1) > 0


@pytest.mark.parametrize(
    ("command", "differs"),
    [
        ("RandomForest -I 3", True),
        ("RandomForest -I 3 -S 1", False),
        ("AttributeSelectedClassifier -W weka.classifiers.trees.RandomTree -- -N 2", True),
        ("Bagging -I 3 -W weka.classifiers.trees.RandomTree -- -S 5", False),
    ],
)
def test_a_seed_in_the_options_wins(problem, command, differs):
    one, other = (fit(problem, f"weka:{command}", seed).chances for seed in (0, 2**32 - 1))
    assert (one != other).any() == differs


@pytest.mark.parametrize(
    ("backend", "message"),
    [
        ("weka:SGD", "cannot learn 3 labels without an order. Put it in a MultiClassClassifier"),
        ("weka:SMOreg", "cannot learn 2 labels without an order. Choose a classifier"),
        (f"weka:{FILTERED}SMOreg,features=text", "labels without an order"),
        ("weka:J48,features=text", "cannot read text"),
        ("linear-svc:features=text", "cannot train on the features text"),
    ],
)
def test_what_cannot_be_learned_is_refused_before_any_work(corpus, tmp_path, backend, message):
    labels = package.Corpus("labels", [replace(p, ordered=False) for p in corpus("sample").prompts])
    with pytest.raises(package.ShortscoreError, match=message):
        package.compare(labels, backend=["smo", backend], out=tmp_path / "run")
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("command", "is_real"),
    [
        ("NaiveBayes", True),
        ("SMO -M", True),
        ("SMO", False),
        ("OneR", False),
        ("MultiClassClassifier -W weka.classifiers.functions.SGD -- -E 5", False),
        ("FilteredClassifier -F weka.filters.AllFilter -W weka.classifiers.functions.SMO", False),
    ],
)
def test_only_a_real_distribution_counts_as_chances(problem, command, is_real):
    assert (fit(problem, f"weka:{command}").chances is not None) == is_real


def test_a_run_records_wekas_version_and_javas(shortscore, java):
    shortscore("curve", *MATRIX, "--backend=weka:ZeroR", *ONE_FIT)
    versions = json.loads(Path("run/run.json").read_text())["versions"]
    printed = java("weka.core.SystemInfo")
    for name in ("weka", "java"):
        assert re.search(rf"^{name}\.version: {versions[name]}\b", printed, re.MULTILINE)


def test_weka_tokenizes_the_text_itself(shortscore, java, corpus):
    (prompt,) = corpus("sample").select(["spoon"])
    for part, answers in (("train", prompt.train), ("test", prompt.test)):
        rows = [f"{json.dumps(a.text, ensure_ascii=False)},{a.score}\n" for a in answers]
        top = "@relation r\n@attribute a string\n@attribute _c {0,1,2}\n@data\n"
        Path(f"{part}.arff").write_text(top + "".join(rows), encoding="utf-8")
    shortscore("curve", *DATA, "--features=text", f"--backend=weka:{FILTERED}SMO", *ONE_FIT)
    name, *options = shlex.split(f"{FILTERED}SMO")
    files = ["-t", "train.arff", "-T", "test.arff", "-p", "0", "-S", "0"]
    assert ours() == levels_in(java(name, *files, *options))


@pytest.fixture(scope="module")
def jars(javac, tmp_path_factory):
    """Two builds of the class own.Mine. The second is compiled along, under a name as long."""
    folder = tmp_path_factory.mktemp("jars")
    for shift, name in enumerate(("own", "oWn")):
        (folder / str(shift)).mkdir()
        (folder / f"{shift}/Mine.java").write_text(OWN_CLASSIFIER % (name, shift))
    (folder / "Bare.java").write_text(BARE_CLASSIFIER)
    javac(*folder.rglob("*.java"))
    for shift in range(2):
        with zipfile.ZipFile(folder / f"{shift}.jar", "w") as jar:
            compiled = (folder / f"{shift}/Mine.class").read_bytes()
            jar.writestr("own/Mine.class", compiled.replace(b"oWn/", b"own/"))
    return folder / "0.jar", folder / "1.jar"


def test_a_changed_jar_gives_new_fits_in_every_worker(shortscore, wekas, jars):
    def run():
        backends = ["weka:own.Mine", "weka:ZeroR"]
        options = {"prompt": "spoon", "features": "word-ngrams:top=40", "sizes": [64, "all"]}
        done = package.compare(
            "sample", backend=backends, jar=Path("my.jar"), repeats=5, jobs=2, out="run", **options
        )
        assert done.results["error"].is_null().all()
        own = done.results.filter(backend="weka:own.Mine")["predictions"].to_list()
        return own, [note for note in done.notes if "computed again" in note]

    shutil.copy(jars[0], "my.jar")
    expected = wekas("weka.classifiers.Evaluation own.Mine", jars=["my.jar"])
    assert run() == ([expected] * 6, [])
    shutil.copy(jars[1], "my.jar")
    own, (note,) = run()
    assert own == [[(level + 1) % 3 for level in expected]] * 6
    assert "weka:own.Mine" in note


@pytest.mark.parametrize(
    ("setting", "value", "place"),
    [
        ("CLASSPATH", "lib/*", "lib/my.jar"),
        ("WEKA_HOME", "home", "home/packages/mine/lib/my.jar"),
    ],
)
def test_the_class_path_and_packages_bring_a_classifier(
    shortscore, problem, jars, monkeypatch, setting, value, place
):
    Path(place).parent.mkdir(parents=True)
    shutil.copy(jars[0], place)
    with pytest.raises(package.ShortscoreError, match="add --jar"):
        fit(problem, "weka:own.Mine")
    monkeypatch.setenv(setting, value)
    assert fit(problem, "weka:Bagging -I 2 -W own.Mine").chances.max() == pytest.approx(0.6)


def test_a_class_with_wekas_interface_alone_from_a_folder(problem, jars, monkeypatch):
    monkeypatch.setenv("CLASSPATH", str(jars[0].parent))
    assert np.unique(fit(problem, "weka:Bare").chances, axis=0).tolist() == [[0.1, 0.8, 0.1]]


def test_a_users_classifier_enters_review(shortscore, jars):
    options = ["--backend=weka:own.Mine", "--class-size=12", "--repeats=1", "--jobs=1"]
    shortscore("review", *MATRIX, *options, "--jar", jars[0], "--out=run")
    assert pl.read_csv("run/results.csv")["read"].to_list() == [2, 4, 6, 8, 10, 12]
    assert "no jar" in shortscore("review", *MATRIX, *options, "--jar=run/run.json", status=2).err


def test_the_manuals_java_program_scores_raw_text(shortscore, java, javac, corpus):
    page = (Path(__file__).parents[2] / "docs/researchers/weka.md").read_text(encoding="utf-8")
    Path("Score.java").write_text(re.search(r"```java\n(.*?)```", page, re.DOTALL)[1])
    javac("Score.java")
    export = shlex.split(re.search(r"^shortscore (export .*)", page, re.MULTILINE)[1])
    shortscore(*export, "--prompt=spoon")
    shortscore("curve", *DATA, "--features=text", *export[-2:], *ONE_FIT)
    (prompt,) = corpus("sample").select(["spoon"])
    lines = "".join(f"{answer.text}\n" for answer in prompt.test)
    printed = java("Score", "models/spoon.model", jars=["."], input=lines)
    assert printed.split() == [prompt.score_names[level] for level in ours()]


def test_wekas_command_line_loads_a_model_on_a_matrix(shortscore, java):
    backend = ["--backend=weka:RandomTree", "--seed=3"]
    shortscore("export", *MATRIX, *backend, "--format=model", "--out=out")
    assert [file.name for file in Path("out").iterdir()] == ["spoon.model"]
    shortscore("export", *MATRIX, "--out=out")
    shortscore("curve", *MATRIX, *backend, *ONE_FIT)
    files = ["-l", "out/spoon.model", "-T", "out/spoon-test.arff", "-p", "0"]
    assert levels_in(java("weka.classifiers.trees.RandomTree", *files)) == ours()


@pytest.mark.parametrize(
    "options", [["--format=model"], ["--format=model", "--backend=svr"], ["--backend=weka:J48"]]
)
def test_only_a_weka_backend_makes_a_model(shortscore, options):
    assert "--format model" in shortscore("export", *MATRIX, *options, "--out=out", status=2).err


def test_text_goes_out_as_it_is_with_a_command_that_runs(shortscore, tables):
    texts = ["?", "it's 50% {a,b}", "score text\nclass", "back\\slash 日本語"]
    rows = [{"text": f"{t}{'!' * n}", "score": 2.5 * (t == "?")} for t in texts for n in range(3)]
    tables[1]("in.csv", rows)
    tables[1]("test.csv", [{"text": "it's the text", "score": 0}, {"text": "??", "score": 2.5}])
    done = package.export("in.csv", test="test.csv", features="text", out="out")
    read = bridge.empty_dataset(done.files[0].read_text(encoding="utf-8"))
    found = [{"text": row.stringValue(0), "score": float(row.stringValue(1))} for row in read]
    assert found == rows
    environment = os.environ | {"WEKA_HOME": str(Path("weka").absolute())}
    printed = subprocess.check_output(shlex.split(done.command), env=environment, text=True)
    assert len(levels_in(printed)) == 2
