import io
import re

from rich.console import Console

from shortscore.harness.analysis.summary import summarise
from shortscore.reports.terminal import print_summary

from ..analysis.synthetic_runs import corpus, fit, prompt, reproduction, run_of, with_kappa


def printed(run):
    output = io.StringIO()
    print_summary(summarise(run), Console(file=output, width=80, force_terminal=False))
    return output.getvalue()


def test_claims_fit_in_80_columns():
    text = printed(with_kappa(reproduction(), 0.5, strategy="all", dataset="powergrading"))
    assert re.search(r"Z4 .*\.67 .*\.670 +reproduced", text)
    assert re.search(r"Z5 .*\.96 .*\.500 +differs", text)
    assert "Rule: within .02" in text
    assert "provisional" in text
    assert "…" not in text
    assert max(map(len, text.splitlines())) <= 80


def test_a_wide_table_loses_no_number():
    text = printed(run_of([fit(size=size, qwk=size / 1000) for size in range(101, 131)]))
    assert re.findall(r"\.1\d\d", text) == [f".{size}" for size in range(101, 131)]


def test_users_text_is_never_markup():
    facts = corpus("quiz", [prompt("1")], title="[/red] :smile:")
    rows = [fit(backend="[bold]x"), fit(size=16, qwk=None, error="[/] failed")]
    text = printed(run_of(rows, [facts], backends=["[bold]x"]))
    for expected in ("[/red] :smile:", "[bold]x", "[/] failed"):
        assert expected in text
