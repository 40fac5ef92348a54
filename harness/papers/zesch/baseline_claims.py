"""Z1 to Z5: the corpora, their raters, and kappa on all data."""

from dataclasses import asdict

from ....evaluation.kappa import FISHER_CLIP, fisher_mean, qwk
from ....support.wording import kappa, span
from ...claims.definition import NO_BACKEND, Claims, Measurement, within
from ...claims.evidence import Evidence, needed
from ...running.records import ALL_DATA, CorpusRecord
from ...statistics.corpora import CorpusStatistics, describe
from . import published
from .protocol import ASAP, POWERGRADING, ZESCH

CLAIMS = Claims(ZESCH)
LOWER_CLIP = 0.99
_OTHER_TOKENS = "spaCy splits the answers into tokens here, where the authors used ClearNLP."
OTHER_FEATURES = (
    "The features are not quite the authors': spaCy stands in for ClearNLP, and ties among the "
    "most frequent n-grams are broken differently."
)


@CLAIMS.add(
    "Z1",
    "Table 1",
    "ASAP's statistics",
    published="10 items, 3–4 classes, 1,704 ± 157 answers, 48 ± 12 tokens, type/token .040 ± .016",
    rule="counts and tokens within 1, the ratio within .005",
    backend=NO_BACKEND,
    likely_cause=_OTHER_TOKENS,
)
def asap_statistics(evidence: Evidence) -> Measurement:
    measured = describe(evidence.corpus(ASAP).prompts)
    return Measurement(_outline(measured), asdict(measured), _matches_table_1(measured, ASAP))


@CLAIMS.add(
    "Z2",
    "Table 1",
    "Powergrading's statistics",
    published="10 items, 2 classes, 486 answers, 4 ± 2 tokens, type/token .100",
    rule="as Z1, with question 13; the printed ± 157 and ± .005 look like misprints "
    "and are not checked",
    backend=NO_BACKEND,
    likely_cause=_OTHER_TOKENS,
)
def powergrading_statistics(evidence: Evidence) -> Measurement:
    corpus = evidence.corpus(POWERGRADING)
    measured = describe(corpus.prompts + corpus.excluded)
    misprints = ("answers_sd", "type_token_ratio_sd")
    return Measurement(
        _outline(measured),
        asdict(measured),
        _matches_table_1(measured, POWERGRADING, ignored=misprints),
        f"The experiments leave out question 13, which gives {_outline(describe(corpus.prompts))}.",
    )


@CLAIMS.add(
    "Z3",
    "Section 3.1",
    "Powergrading's raters",
    published=".86",
    rule="within .01; the mean over rater pairs, each pooled over the test answers",
    backend=NO_BACKEND,
    likely_cause="The paper does not say which answers it used, or whether it pooled them.",
)
def rater_agreement(evidence: Evidence) -> Measurement:
    measured = needed(evidence.corpus(POWERGRADING).test_rater_agreement)
    holds = within(measured, published.RATER_AGREEMENT[POWERGRADING], 0.01)
    return Measurement(kappa(measured), {"kappa": measured}, holds)


@CLAIMS.add(
    "Z4",
    "Section 4",
    "ASAP on all data",
    published=".67",
    rule="within .02",
    backend="weka-smo",
    likely_cause=OTHER_FEATURES,
)
def asap_baseline(evidence: Evidence) -> Measurement:
    return _baseline(ASAP, evidence)


@CLAIMS.add(
    "Z5",
    "Section 4",
    "Powergrading on all data",
    published=".96",
    rule="within .02",
    backend="weka-smo",
    likely_cause="Near a kappa of 1, single errors and the clip move a Fisher mean a long way.",
)
def powergrading_baseline(evidence: Evidence) -> Measurement:
    return _baseline(POWERGRADING, evidence)


def perfect_score_warning(corpus: CorpusRecord, kappas: dict[str, float]) -> str | None:
    """Fisher's z is steep near 1, so a prompt without errors can sway the whole mean."""
    perfect = [p for p in corpus.prompts if kappas.get(p.id, 0) > FISHER_CLIP and p.test_scores]
    if not perfect or len(kappas) < 2:
        return None
    scores = perfect[0].test_scores
    one_error = [abs(scores[0] - 1), *scores[1:]]
    with_error = fisher_mean(list((kappas | {perfect[0].id: qwk(scores, one_error)}).values()))
    lower_clip = fisher_mean([min(value, LOWER_CLIP) for value in kappas.values()])
    return (
        f"{corpus.title}'s mean of {kappa(fisher_mean(list(kappas.values())))} is fragile, because "
        f"prompt {perfect[0].id} scores 1.0 and Fisher's z is steep there. One error on that "
        f"prompt would make it {kappa(with_error)}; clipping at {kappa(LOWER_CLIP, 2)} instead of "
        f"{kappa(FISHER_CLIP)} would make it {kappa(lower_clip)}."
    )


def _baseline(dataset: str, evidence: Evidence) -> Measurement:
    curve = evidence.curve(dataset, ALL_DATA)
    measured = needed(curve.overall())
    return Measurement(
        kappa(measured),
        {"kappa": measured},
        within(measured, published.ALL_DATA_KAPPA[dataset], 0.02),
        perfect_score_warning(evidence.corpus(dataset), curve.at_largest_sizes()),
    )


def _matches_table_1(
    measured: CorpusStatistics, dataset: str, ignored: tuple[str, ...] = ()
) -> bool:
    expected = asdict(published.TABLE_1[dataset])
    return all(
        within(value, expected[name], 0.005 if name.startswith("type_token") else 1)
        for name, value in asdict(measured).items()
        if name not in ignored
    )


def _outline(corpus: CorpusStatistics) -> str:
    return (
        f"{corpus.items} items, {span([corpus.fewest_classes, corpus.most_classes])} classes, "
        f"{corpus.answers:,.0f} ± {corpus.answers_sd:.0f} answers, "
        f"{corpus.tokens:.1f} ± {corpus.tokens_sd:.1f} tokens, "
        f"type/token {kappa(corpus.type_token_ratio)} ± {kappa(corpus.type_token_ratio_sd)}"
    )
