import io
import re

from rich.console import Console

from shortscore.reports.run_report import build_report
from shortscore.reports.renderers.terminal import print_report
from shortscore.tests.analysis.synthetic_runs import (
    comparison,
    corpus,
    fit,
    prompt,
    reproduction,
    run_of,
    with_kappa,
)


def printed(run):
    output = io.StringIO()
    print_report(build_report(run), Console(file=output, width=80, force_terminal=False))
    return output.getvalue()


def test_claims_fit_in_80_columns():
    text = printed(with_kappa(reproduction(), 0.5, strategy="all", dataset="powergrading"))
    assert re.search(r"Z4 .*\.67 → \.670 .* reproduced", text)
    assert re.search(r"Z5 .*\.96 → \.500 .* differs", text)
    assert "Rule: within .02" in text
    assert "provisional" in text
    assert "…" not in text
    (too_wide,) = (line for line in text.splitlines() if len(line) > 80)
    assert too_wide.startswith("data:asap,powergrading|")  # a signature stays on one line


def test_a_comparison_answers_first_with_its_signature_on_one_line():
    lines = printed(comparison()).splitlines()
    assert lines[4].startswith("b is better than a by .600 kappa")
    signature = (
        "data:quiz|features:zesch|backends:a,b|strategy:random|sizes:8-1024|repeats:2|seed:0"
    )
    assert lines.count(signature) == 1


def test_a_wide_table_loses_no_number():
    text = printed(run_of([fit(size=size, qwk=size / 1000) for size in range(101, 131)]))
    assert re.findall(r"\.1\d\d", text) == [f".{size}" for size in range(101, 131)]


def test_users_text_is_never_markup():
    facts = corpus("quiz", [prompt("1")], title="[/red] :smile:")
    rows = [fit(backend="[bold]x"), fit(size=16, qwk=None, error="[/] failed")]
    text = printed(run_of(rows, [facts], backends=["[bold]x"]))
    for expected in ("[/red] :smile:", "[bold]x", "[/] failed"):
        assert expected in text
