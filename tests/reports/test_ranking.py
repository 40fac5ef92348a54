"""What a comparison opens on, from invented fits whose kappas are known."""

import re

import pytest
from sklearn.metrics import cohen_kappa_score

from shortscore.reports.renderers.figures import figure_chart
from shortscore.reports.renderers.tables import as_latex

from ..analysis.synthetic_runs import (
    GOOD,
    HUMAN,
    POOR,
    comparison,
    corpus,
    fit,
    prompt,
    records,
    report_of,
    run_of,
)

NEARLY_GOOD = [1 - GOOD[0], *GOOD[1:]]


def kappa(predictions):
    return cohen_kappa_score(HUMAN, predictions, weights="quadratic")


def on_corpora(**by_corpus):
    rows = [
        fit(dataset=name, backend=backend, predictions=own, qwk=kappa(own))
        for name, both in by_corpus.items()
        for backend, own in zip("ab", both, strict=True)
    ]
    corpora = [corpus(name, [prompt("1", test_scores=HUMAN)]) for name in by_corpus]
    return report_of(run_of(rows, corpora, "compare", "ab"))


@pytest.mark.parametrize(
    ("first", "second", "told"),
    [
        ((GOOD, POOR), (GOOD, POOR), "holds: the order is the same on X and Y."),
        ((GOOD, POOR), (POOR, GOOD), "a is clearly ahead of b on X, and clearly behind on Y."),
        ((GOOD, NEARLY_GOOD), (NEARLY_GOOD, GOOD), "the order differs, but no pair clearly swaps."),
    ],
)
def test_several_corpora_get_one_table_and_say_whether_the_ranking_holds(first, second, told):
    report = on_corpora(x=first, y=second)
    table, holds = report.sections[0].blocks[:2]
    values = {row["Backend"]: (row["X"], row["Y"]) for row in records(report, table.id)}
    assert values == {
        name: pytest.approx((kappa(x), kappa(y)))
        for name, x, y in zip("ab", first, second, strict=True)
    }
    assert told in holds.text
    assert table.signature.startswith("data:x,y|")


@pytest.mark.parametrize("id", ["ranking-quiz-random", "curve-quiz-zesch-kappa"])
def test_latex_puts_in_bold_the_best_and_what_is_not_clearly_worse(id):
    systems = {"a": POOR, "b": GOOD, "c": NEARLY_GOOD}
    rows = [fit(backend=name, predictions=own, qwk=kappa(own)) for name, own in systems.items()]
    latex = as_latex(report_of(comparison(rows=rows)).tables[id])
    bold = sorted(map(float, re.findall(r"textbf\{(.*?)\}", latex)))
    assert bold == pytest.approx(sorted([kappa(GOOD), kappa(NEARLY_GOOD)]))
    assert bold[0] < bold[1]
    assert len(re.findall(r"\{\[\}-?\.\d+, \.\d+\{\]\}", latex)) == 3


def test_a_wide_gap_on_one_corpus_does_not_flatten_anothers():
    figure = on_corpora(x=(GOOD, POOR), y=(GOOD, NEARLY_GOOD)).figures["comparison-curves"]
    panels = figure_chart(figure).to_dict(validate=False)["concat"]
    wide, narrow = (p["vconcat"][1]["encoding"]["y"]["scale"]["domain"][0] for p in panels)
    assert wide < -0.6 and narrow >= -0.1


def test_a_mean_over_like_sizes_has_the_interval_of_one_of_them():
    """The sizes share their test answers, so averaging them must not narrow the interval."""
    report = report_of(comparison())
    mean = records(report, "ranking-quiz-random")[0]["Mean kappa"]
    alone = report.figures["comparison-curves"].panels[0].series[1].points[0]
    assert mean.ends == pytest.approx((alone.low, alone.high))
    assert mean.ends[0] < 0.75 and mean.ends[1] > 0.85
