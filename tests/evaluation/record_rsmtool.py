"""Writes invented scores and RSMTool's figures for them. Run it by hand where RSMTool is installed.

The tests read only the two files that it writes.
"""

import json
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pandas as pd
from rsmtool.analyzer import Analyzer
from rsmtool.preprocessor import FeaturePreprocessor
from rsmtool.utils.prmse import prmse_true

HERE = Path(__file__).parent
ROWS, LOW, HIGH = 120, 0, 4
NAMES = {
    "n": "N",
    "qwk": "wtkappa",
    "kappa": "kappa",
    "exact": "exact_agr",
    "adjacent": "adj_agr",
    "pearson": "corr",
    "smd": "SMD",
}


def invent():
    random = np.random.default_rng(0)
    truth = random.normal(2, 1.2, ROWS)

    def rate(noise):
        return np.clip(np.rint(truth + random.normal(0, noise, ROWS)), LOW, HIGH).astype(int)

    table = pd.DataFrame({"human": rate(0.5), "second": rate(0.6), "whole": rate(0.9)})
    table["continuous"] = (truth + random.normal(0.25, 0.7, ROWS)).round(3)
    table["some"] = table["second"].astype("Int64").where(random.random(ROWS) < 0.4)
    table["group"] = random.choice(["a", "b"], ROWS)
    return table


def renamed(row):
    return {ours: row[theirs] / (100 if "agr" in theirs else 1) for ours, theirs in NAMES.items()}


def figures(table, system, second, score):
    scores = pd.DataFrame({"sc1": table["human"], "sc2": table[second], "raw": table[system]})
    scores = scores.astype(float)
    scores["raw_trim"] = FeaturePreprocessor().trim(scores["raw"], LOW, HIGH)
    scores["raw_trim_round"] = np.rint(scores["raw_trim"])
    analyzer = Analyzer()
    by_score, _, humans = analyzer.compute_metrics(scores, include_second_score=True)
    change, _ = analyzer.compute_degradation_and_disattenuated_correlations(
        scores, use_all_responses=False
    )
    rounded = renamed(by_score.loc["raw_trim_round"])
    return {
        **renamed(by_score.loc[score]),
        **{name: rounded[name] for name in ("kappa", "exact", "adjacent")},
        "qwk_rounded": rounded["qwk"],
        "human_human": {
            **renamed(humans.iloc[0]),
            "qwk_drop": -change.loc[score, "wtkappa"],
            "pearson_drop": -change.loc[score, "corr"],
            "prmse": prmse_true(scores[score].to_numpy(), scores[["sc1", "sc2"]].to_numpy()),
        },
    }


if __name__ == "__main__":
    table = invent()
    cases = [
        {
            "system": system,
            "human2": second,
            "trimmed": score == "raw_trim",
            "overall": figures(table, system, second, score),
            "group a": figures(table[table["group"] == "a"], system, second, score),
        }
        for system, second, score in [
            ("whole", "second", "raw"),
            ("continuous", "some", "raw"),
            ("continuous", "some", "raw_trim"),
        ]
    ]
    table.to_csv(HERE / "rsmtool_scores.csv", index=False)
    record = {"rsmtool": version("rsmtool"), "cases": cases}
    (HERE / "rsmtool_figures.json").write_text(json.dumps(record, indent=1) + "\n")
