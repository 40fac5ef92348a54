import json
from dataclasses import asdict, replace

import polars as pl
import pytest

from shortscore.harness.analysis import Analysis
from shortscore.harness.papers.catalog import CLAIMS
from shortscore.harness.papers.claims import judge
from shortscore.harness.statistics.curves import RunResults

from ..analysis.synthetic_runs import reproduction, with_corpus, with_kappa, with_prompts

RUN = reproduction()
KAPPA, SIZE = pl.col("qwk"), pl.col("size")
RANDOM = "random-all-classes"
ASAP, PG, SVR = {"dataset": "asap"}, {"dataset": "powergrading"}, {"backend": "svr"}


def claims_of(run):
    results = RunResults(run.fits, run.corpora)
    return {claim.label: claim for claim in (judge(each, results) for each in CLAIMS)}


def kappas(kappa, *conditions, **where):
    return lambda run: with_kappa(run, kappa, *conditions, **where)


def column(**expressions):
    return lambda run: replace(run, fits=run.fits.with_columns(**expressions))


def test_every_testable_claim_can_hold():
    verdicts = {label: claim.verdict for label, claim in claims_of(RUN).items()}
    labels = [f"Z{n}" for n in range(1, 17) if n not in (13, 14)] + [f"H{n}" for n in range(1, 8)]
    labels += ["Z13 (paper)", "Z13 (code)", "Z14 (paper)", "Z14 (code)"]
    private = {"H2": "not testable", "H6": "not testable"}
    assert verdicts == dict.fromkeys(labels, "reproduced") | private


# One case for each condition of each rule.
@pytest.mark.parametrize(
    ("label", "change"),
    [
        ("Z1", lambda run: with_prompts(run, "asap", mean_tokens=48)),  # the SD is gone
        ("Z1", lambda run: with_prompts(run, "asap", type_token_ratio=0.046)),
        ("Z2", lambda run: with_prompts(run, "powergrading", type_token_ratio=0.107)),
        ("Z3", lambda run: with_corpus(run, "powergrading", test_rater_agreement=0.871)),
        ("Z4", kappas(0.649, strategy="all", backend="weka-smo", **ASAP)),
        ("Z5", kappas(0.981, strategy="all", backend="weka-smo", **PG)),
        ("Z6", kappas(0.39, strategy=RANDOM, size=64, **ASAP)),  # a loss
        ("Z6", kappas(0.65, strategy=RANDOM, size=1024, **ASAP)),  # .05 is over half of .08
        ("Z7", kappas(0.531, strategy=RANDOM, size=128, **ASAP)),
        ("Z8", kappas(KAPPA / 3, strategy=RANDOM, size=16, **ASAP)),
        ("Z8", kappas(KAPPA / 3, strategy=RANDOM, size=16, **PG)),
        ("Z9", kappas(KAPPA - 0.021, strategy="centroids", **ASAP)),
        ("Z9", kappas(KAPPA + 0.041, strategy="centroids", **ASAP)),
        ("Z10", kappas(KAPPA - 0.1, strategy="centroids", **PG)),
        ("Z10", kappas(KAPPA - 0.07 * 32 / SIZE.clip(10), SIZE < 64, strategy="centroids", **PG)),
        ("Z11", kappas(0.29, strategy="clusters", size=256, **ASAP)),  # .09 is over half of .16
        ("Z11", kappas(0.60, strategy="clusters", **ASAP)),  # flat, but never below the worst
        ("Z12", kappas(KAPPA - 0.031, strategy="clusters", **PG)),
        ("Z13 (paper)", kappas(KAPPA - 0.02, strategy="pure-clusters", **ASAP)),
        ("Z13 (code)", kappas(KAPPA - 0.11, strategy="pure-clusters-code", **PG)),
        ("Z14 (paper)", kappas(KAPPA - 0.03, strategy="pure-clusters", **ASAP)),  # behind at 2:1
        ("Z14 (code)", kappas(KAPPA + 0.05, strategy="pure-clusters-code", **ASAP)),  # ahead at 4:1
        ("Z14 (code)", kappas(KAPPA - 0.08, strategy="pure-clusters-code", **PG)),  # behind at 4:1
        ("Z15", column(word_types=100 - pl.col("word_types"))),
        ("Z16", kappas(0.1, strategy="centroids", size=1024, **ASAP)),
        ("Z16", kappas(0.1, strategy="centroids", size=8, **PG)),
        ("H1", lambda run: with_prompts(run, "asap", mean_tokens=27)),
        ("H1", lambda run: with_prompts(run, "asap", mean_tokens=66)),
        ("H3", kappas(0.322, prompt="3", size=100, **SVR)),
        ("H3", kappas(0.872, prompt="3", size=800, **SVR)),
        ("H4", kappas(KAPPA - 0.022, size=100, **SVR)),  # a gain of .057
        ("H4", kappas(KAPPA + 0.022, size=100, **SVR)),  # a gain of .013
        ("H5", column(mean_log2_chars=-pl.col("mean_log2_chars"))),
        ("H5", kappas(KAPPA - 0.1, mean_log2_chars=8.0)),  # length now correlates most
        ("H5", kappas(KAPPA + 0.03, pl.col("prompt").is_in(["1", "2", "9", "10"]))),  # levels
        ("H7", kappas(0.6, pl.col("prompt").is_in(["1", "2", "3"]), **SVR)),
    ],
)
def test_every_rule_can_fail_and_then_gives_a_cause(label, change):
    claim = claims_of(change(RUN))[label]
    assert claim.verdict == "differs"
    assert claim.likely_cause


@pytest.mark.parametrize(
    ("label", "change"),
    [
        ("Z4", kappas(0.69, strategy="all", backend="weka-smo", **ASAP)),
        ("Z4", kappas(0.1, strategy="all", backend="smo", **ASAP)),  # not the deciding backend
        ("Z13 (code)", kappas(0.0, strategy="pure-clusters")),  # the other reading
        ("H3", kappas(0.324, prompt="3", size=100, **SVR)),
        ("H4", kappas(KAPPA - 0.019, size=100, **SVR)),
    ],
)
def test_changes_that_a_rule_allows(label, change):
    claim = claims_of(change(RUN))[label]
    assert (claim.verdict, claim.likely_cause) == ("reproduced", None)


def test_measured_values():
    claims = claims_of(RUN)
    assert claims["Z7"].values == pytest.approx({"gap": 0.63 - 0.51})
    assert claims["Z12"].values == pytest.approx({"mean_gap": (0.05 + 0.04 + 0.03) / 3})
    # At 4:1, 8 to 64 clusters meet 32 to 256 random answers.
    at_four = (0.92 - 0.78 + 0.93 - 0.85 + 0.94 - 0.90 + 0.95 - 0.93) / 4
    assert claims["Z14 (paper)"].values["powergrading_at_4"] == pytest.approx(at_four)
    assert claims["H7"].values == pytest.approx({"mean": 0.035, "sd": 0})
    assert claims["H2"].values["mean_at_100"] == pytest.approx(0.575)


def test_other_backends_stand_beside_the_deciding_one():
    claim = claims_of(with_kappa(RUN, 0.5, strategy="all", backend="smo"))["Z4"]
    assert (claim.backend, claim.measured) == ("weka-smo", ".670")
    assert [(other.backend, other.measured) for other in claim.other_backends] == [("smo", ".500")]


def test_every_backend_gets_a_verdict_by_the_same_rule():
    claims = claims_of(with_kappa(RUN, 0.5, strategy="all", backend="smo"))
    assert claims["Z4"].verdicts == {"smo": "differs", "weka-smo": "reproduced"}
    assert claims["Z8"].verdicts == {"smo": "reproduced", "weka-smo": "too few fits"}
    assert claims["Z1"].verdicts == {}


def test_the_coded_selection_is_told_but_does_not_decide():
    claim = claims_of(with_kappa(RUN, KAPPA - 0.09, strategy="centroids-code", **ASAP))["Z9"]
    assert claim.verdict == "reproduced"
    assert claim.remark.endswith("the rule would fail: mean absolute gap .100.")
    assert "the rule would hold" in claims_of(RUN)["Z9"].remark


def test_a_correlation_near_zero_is_called_weak():
    # Against kappas that go low, high, low, high, these word types give r = 1 / sqrt(401).
    types = (pl.col("repeat") % 4).replace_strict({0: 30, 1: 31, 2: 50, 3: 51}, default=0)
    claim = claims_of(column(word_types=types)(RUN))["Z15"]
    assert claim.measured == "mean r: ASAP +.050, Powergrading +.050"
    assert "tell little" in claim.remark
    assert "tell little" not in claims_of(RUN)["Z15"].remark


def test_too_few_repeats_make_a_verdict_provisional():
    claims = claims_of(RUN)
    assert claims["Z7"].shortfalls == ["20 of 1,000 samples a size"]
    assert claims["Z7"].provisional
    assert not any(claims[label].provisional for label in ("Z1", "Z4", "Z12", "H4"))
    fewer = replace(RUN, fits=RUN.fits.filter(pl.col("repeat") < 19))
    assert claims_of(fewer)["H4"].shortfalls == ["19 of 20 samples a size"]


@pytest.mark.parametrize(("label", "missing"), [("H4", SIZE == 1600), ("Z12", SIZE == 256)])
def test_a_missing_size_makes_a_verdict_provisional(label, missing):
    claim = claims_of(replace(RUN, fits=RUN.fits.filter(~missing)))[label]
    assert claim.provisional
    assert claim.shortfalls == ["not every size"]


def test_no_claim_is_judged_on_some_of_its_prompts():
    claims = claims_of(replace(RUN, fits=RUN.fits.filter(pl.col("prompt") != "2")))
    judged = [label for label, claim in claims.items() if claim.measured or claim.other_backends]
    assert judged == ["Z1", "Z2", "Z3", "H1"]  # these are about the corpora
    at_one_size = replace(RUN, fits=RUN.fits.filter((pl.col("prompt") != "2") | (SIZE != 128)))
    assert claims_of(at_one_size)["Z7"].verdict == "not run"


def test_smo_decides_where_weka_ran_one_prompt():
    one = RUN.fits.filter((pl.col("backend") != "weka-smo") | (pl.col("prompt") == "6"))
    claim = claims_of(with_kappa(replace(RUN, fits=one), 0.815, backend="weka-smo"))["Z4"]
    assert (claim.backend, claim.measured, claim.verdict) == ("smo", ".670", "reproduced")
    assert not claim.provisional and not claim.other_backends


def test_the_best_and_worst_of_a_few_samples_are_not_judged():
    claims = claims_of(replace(RUN, fits=RUN.fits.filter(pl.col("repeat") < 3, protocol="zesch")))
    unjudged = [label for label, c in claims.items() if label[0] == "Z" and not c.measured]
    assert unjudged == ["Z8", "Z11", "Z15", "Z16"]


def test_a_failed_fit_makes_a_verdict_provisional():
    claim = claims_of(with_kappa(RUN, None, prompt="1", size=100, repeat=3, **SVR, **ASAP))["H4"]
    assert claim.provisional
    assert "1 failed fit" in claim.shortfalls


def test_a_paper_left_out_is_not_run():
    claims = claims_of(replace(RUN, fits=RUN.fits.filter(protocol="zesch")))
    assert {c.verdict for label, c in claims.items() if label[0] == "H"} == {"not run"}
    assert {c.verdict for label, c in claims.items() if label[0] == "Z"} == {"reproduced"}


def test_without_the_deciding_backend_a_claim_is_not_run():
    claim = claims_of(replace(RUN, fits=RUN.fits.filter(backend="weka-smo")))["Z7"]
    assert (claim.verdict, claim.measured) == ("not run", None)
    assert claim.other_backends[0].measured == ".120 lost"


def test_a_perfect_prompt_is_called_unsure():
    claim = claims_of(with_kappa(RUN, 1.0, strategy="all", prompt="1", **PG))["Z5"]
    # (atanh .999 + 8 atanh .96) / 9 = 2.152. One error in four answers is a kappa of .5: 1.791.
    assert claim.measured == ".973"
    assert "One error on that prompt would make it .946" in claim.remark
    assert claims_of(RUN)["Z5"].remark is None


@pytest.mark.parametrize("kappa", [KAPPA, 0.0, 1.0, None, float("nan")])
def test_claims_are_strict_json_even_when_nothing_varies(kappa):
    claims = Analysis(with_kappa(RUN, kappa, SIZE > 0)).claims
    entries = json.loads(json.dumps([asdict(claim) for claim in claims], allow_nan=False))
    assert len(entries) == 25
    assert {"id", "backend", "published", "measured", "verdict", "rule"} <= entries[0].keys()


def as_own(dataset, run=RUN):
    """One corpus of the invented run, as if it were a user's."""
    fits = run.fits.filter(dataset=dataset).with_columns(dataset=pl.lit("mine"))
    manifest = run.manifest | {"settings": run.manifest["settings"] | {"data": "mine"}}
    facts = replace(run.corpora[dataset], name="mine", title="Mine")
    return Analysis(replace(run, manifest=manifest, corpora={"mine": facts}, fits=fits))


@pytest.mark.parametrize(
    ("dataset", "ids"),
    [
        ("asap", "Z6 Z7 Z8 Z9 Z11 Z13 Z13 Z14 Z14 Z15 Z16 H4 H5 H7"),
        ("powergrading", "Z6 Z8 Z10 Z12 Z13 Z13 Z14 Z14 Z15 Z16 H4 H5 H7"),
    ],
)
def test_a_users_corpus_takes_the_rules_for_answers_of_its_length(dataset, ids):
    claims = as_own(dataset).claims
    assert [claim.id for claim in claims] == ids.split()
    assert {claim.verdict for claim in claims if claim.id[0] == "Z"} == {"reproduced"}
    told = " ".join(
        f"{c.topic} {c.rule} {c.measured} {c.remark} {c.values}" for c in claims
    ).lower()
    assert not any(word in told for word in ("asap", "powergrading", "corpora"))


def test_length_decides_the_sign_of_z14_and_a_users_corpus_never_fails_the_record():
    short = {c.label: c for c in as_own("asap", with_prompts(RUN, "asap", mean_tokens=13)).claims}
    assert short["Z14 (code)"].verdict == "differs" and "ahead at 4:1" in short["Z14 (code)"].rule
    uneven = as_own("asap", with_kappa(RUN, 0.6, pl.col("prompt").is_in(["1", "2", "3"]), **SVR))
    h7 = uneven.claims[-1]
    assert (h7.verdict, h7.provisional, uneven.stopped_reproducing) == ("differs", False, [])


def test_a_rule_reads_only_the_papers_sizes():
    small = RUN.fits.filter(size=100, **SVR).with_columns(size=pl.lit(50, pl.Int64), qwk=0.1)
    assert claims_of(replace(RUN, fits=pl.concat([RUN.fits, small])))["H4"].verdict == "reproduced"


def test_a_prompt_without_a_kappa_is_not_missed():
    first, *others = RUN.corpora["asap"].prompts
    run = with_corpus(RUN, "asap", prompts=[replace(first, test_scores=[0] * 4), *others])
    assert {claims_of(run)[label].verdict for label in ("Z4", "Z7")} == {"reproduced"}
