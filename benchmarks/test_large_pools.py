import pytest
from large_answers import spliced
from peak_memory import fresh_process, peak_of

from shortscore import Corpus, Prompt
from shortscore.backends.catalog import name_backends
from shortscore.harness.experiment import Systems
from shortscore.harness.protocols.curve import curve_experiment, run_curves
from shortscore.harness.run_folder import load_run


def run_curve(prompt, count, strategies, out):
    pool = Prompt("1", spliced(prompt.train, count), prompt.test, prompt.score_names)
    systems = Systems(Corpus("large", [pool]), name_backends("smo", None))
    run_curves(curve_experiment("curve", [systems], strategies, None, 3, 0), out, None)


@pytest.mark.large
@pytest.mark.parametrize(
    ("count", "strategies"), [(20_000, ["random", "centroids"]), (200_000, ["random"])]
)
def test_large_pool(benchmark, prompt, tmp_path, count, strategies):
    with fresh_process() as fresh:
        benchmark.pedantic(
            lambda: fresh.submit(run_curve, prompt, count, strategies, tmp_path).result()
        )
        peak = peak_of(fresh)
    assert load_run(tmp_path).fits["qwk"].null_count() == 0
    benchmark.extra_info["peak MB"] = peak
    benchmark.extra_info["share of a whole float64 Gram matrix"] = round(
        peak * 1e6 / count**2 / 8, 3
    )
