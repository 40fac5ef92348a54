import csv
import json

import pytest

from shortscore.api.evaluate import evaluate


@pytest.fixture
def evaluated(tmp_path):
    """Evaluates columns given as lists. `second` is the second rater's."""

    def run(human, system, second=None, columns=None, **options):
        table = {"human": human, "system": system, **(columns or {})}
        if second is not None:
            table["second"], options["human2"] = second, "second"
        with (tmp_path / "scores.csv").open("w", newline="", encoding="utf-8") as file:
            writer = csv.writer(file)
            writer.writerow(["id", *table])
            writer.writerows(zip(range(len(human)), *table.values(), strict=True))
        return evaluate(tmp_path / "scores.csv", human="human", system="system", **options)

    return run


@pytest.fixture
def figures(evaluated):
    """The same, as it comes back from strict JSON."""

    def run(*columns, **options):
        return json.loads(json.dumps(evaluated(*columns, **options).as_dict(), allow_nan=False))

    return run
