import re
from html.parser import HTMLParser

import pytest

from shortscore.reports.renderers.pages import render_for_notebook, render_report

from ..analysis.synthetic_runs import (
    comparison,
    corpus,
    fit,
    prompt,
    report_of,
    reproduction,
    run_of,
    with_kappa,
)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.html, self.tags, self.attributes, self.text = html, [], [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data

    def values_of(self, *names):
        return [value for name, value in self.attributes if name in names]


@pytest.fixture(scope="module")
def report():
    return report_of(with_kappa(reproduction(), 0.5, strategy="all", dataset="asap"))


@pytest.fixture(scope="module")
def page(report):
    return Page(render_report(report))


def test_the_page_needs_nothing_else(page):
    assert "script" not in page.tags
    assert {link[0] for link in page.values_of("href", "src", "xlink:href")} == {"#", "d"}
    assert not re.search(r"@import|url\((?!#)", page.html)


def test_verdicts_come_first_and_every_link_leads_somewhere(page):
    ids = page.values_of("id")
    assert ids[0] == "verdicts"
    assert len(ids) == len(set(ids))
    assert {link[1:] for link in page.values_of("href") if link[0] == "#"} <= set(ids)


def test_the_grid_has_a_cell_for_each_claim_and_backend(page):
    grid = re.search(r'<table class="grid">.*?</table>', page.html, re.S)[0]
    header, *rows = (
        re.findall(r"<t[hd][ >].*?>?([^<>]+)(?:</a>)?</t[hd]>", row)
        for row in grid.split("</tr>")[:-1]
    )
    assert header == ["Claim", "Verdict", "smo", "weka-smo", "svr"] and len(rows) == 25
    assert rows[3][1:] == ["differs", "differs", "differs", "not run"]
    assert rows[7][1:] == ["reproduced*", "reproduced*", "too few fits", "not run"]


def test_every_block_is_drawn(report, page):
    assert report.figures.keys() <= set(page.values_of("id"))
    assert page.values_of("class").count("marks") == len(report.figures)
    assert all(p.title in page.text for figure in report.figures.values() for p in figure.panels)
    assert {"zesch-table-1", "heilman-madnani-table-4", "fit-counts"} <= set(page.values_of("id"))


def test_a_claim_shows_its_value_rule_and_cause(page):
    claim = Page(re.search(r'<article[^>]*"claim-Z4".*?</article>', page.html, re.S)[0]).text
    for expected in (".67", ".500", "differs", "within .02", "Likely cause", "weka-smo"):
        assert expected in claim


def test_a_comparison_leads_its_page_and_each_figure_is_signed():
    report = report_of(comparison())
    page = Page(render_report(report))
    assert page.values_of("id")[0] == "backend-ranking"
    assert page.text.count(report.signature) == 1 + len(report.figures)
    assert "--share: 0.9" in page.values_of("style")


def test_users_text_is_never_markup():
    text = '"><script>alert(1)</script><b>&'
    facts = corpus(text, [prompt(text, score_names=[text, "b"])], title=text, credit=text)
    names = {"dataset": text, "prompt": text, "strategy": text}
    rows = [fit(**names, backend=text), fit(**names), fit(**names, size=9, qwk=None, error=text)]
    rows = [row | {"predictions": [0, 1, 1, 1]} for row in rows]
    report = report_of(run_of(rows, [facts], backends=["smo", text]))
    for page in map(Page, [render_report(report), render_for_notebook(report, text)]):
        assert not {"script", "b"} & set(page.tags)
        assert text in page.text


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([fit(qwk=1.0)], ".999"),
        ([fit(strategy="all", size=300, qwk=-0.25)], "-.250"),
        ([fit(qwk=None, error="the learner predicted NaN")], "the learner predicted NaN"),
    ],
)
def test_the_smallest_runs_have_a_report(rows, expected):
    assert expected in Page(render_report(report_of(run_of(rows)))).text
