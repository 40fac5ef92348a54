import io
import re

from rich.console import Console

from shortscore.reports.renderers.terminal import print_report

from ..analysis.synthetic_runs import (
    ZESCH_KAPPAS,
    comparison,
    corpus,
    fit,
    prompt,
    report_of,
    reproduction,
    run_of,
    with_kappa,
    zesch_fits,
)


def printed(run):
    output = io.StringIO()
    print_report(report_of(run), Console(file=output, width=80, force_terminal=False))
    return output.getvalue()


def test_claims_fit_in_80_columns():
    text = printed(with_kappa(reproduction(), 0.5, strategy="all", dataset="powergrading"))
    assert text.splitlines()[3] == "reproduced: 22 · differs: 1 · not testable: 2"
    assert re.search(r"Z4 .*\.67 → \.670 +yes +yes +yes +- *\n", text)
    assert re.search(r"Z5 .*\.96 → \.500 +no +no +no ", text)
    assert re.search(r"Z8 .* yes\* +yes\* +few ", text)
    assert len(text.splitlines()) < 36
    assert "provisional" in text
    assert "…" not in text
    (too_wide,) = (line for line in text.splitlines() if len(line) > 80)
    assert too_wide.startswith("data:asap,powergrading|")  # a signature stays on one line


def test_a_comparison_answers_first_with_its_signature_on_one_line():
    lines = printed(comparison()).splitlines()
    assert re.fullmatch(r"b +\.800 \[\.\d+, \.\d+\] +– +300\.0 ms", lines[5])
    assert re.fullmatch(r"a +\.200 \[.+\] +-\.600 ± \.\d+ +10\.0 ms", lines[6])
    assert lines[10].startswith("b is better than a by .600 kappa")
    signature = (
        "data:quiz|features:zesch|backends:a,b|strategy:random|sizes:8,1024|repeats:2|seed:0"
    )
    assert lines.count(signature) == 1


def test_a_demo_leads_with_one_short_table():
    sample = corpus("sample", [prompt("1")])
    text = printed(run_of(zesch_fits(sample, ZESCH_KAPPAS["powergrading"]), [sample], "demo"))
    assert re.fullmatch(r"random answers +\.600 .* \.930 +\.960", text.splitlines()[5])
    assert "(reproduced: 16, differs: 7, not testable: 2)" in " ".join(text.split())
    assert "shortscore reproduce" in text
    assert len(text.splitlines()) < 18


def test_control_characters_never_reach_the_terminal():
    name = "a\x1b[2Jb"
    rows = [fit(backend=name, predictions=[0, 0, 1, 1]), fit(predictions=[0, 1, 1, 1])]
    rows.append(fit(size=16, qwk=None, error=name))
    text = printed(
        run_of(rows, [corpus("quiz", [prompt("1")], title=name)], backends=[name, "smo"])
    )
    assert "\x1b" not in text
    assert "a\ufffd[2Jb" in text


def test_a_wide_table_loses_no_number():
    text = printed(run_of([fit(size=size, qwk=size / 1000) for size in range(101, 131)]))
    assert re.findall(r"\.1\d\d", text) == [f".{size}" for size in range(101, 131)]


def test_users_text_is_never_markup():
    facts = corpus("quiz", [prompt("1")], title="[/red] :smile:")
    rows = [fit(backend="[bold]x"), fit(size=16, qwk=None, error="[/] failed")]
    text = printed(run_of(rows, [facts], backends=["[bold]x"]))
    for expected in ("[/red] :smile:", "[bold]x", "[/] failed"):
        assert expected in text
