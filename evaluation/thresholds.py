"""The customary limits for putting an automated scorer to use."""

from .agreement import Agreement

LEAST_QWK = 0.70
LEAST_PEARSON = 0.70
MOST_SMD = 0.15
MOST_DROP = 0.10
THRESHOLDS = {"qwk": LEAST_QWK, "pearson": LEAST_PEARSON, "smd": MOST_SMD, "drop": MOST_DROP}
ROUNDING = 1e-9  # a figure that lies on its threshold meets it


def missed(agreement: Agreement, qwk_drop: float | None, pearson_drop: float | None) -> list[str]:
    """The names of the figures that miss their threshold. An undefined one misses nothing."""
    shortfalls = {
        "qwk": LEAST_QWK - agreement.qwk,
        "pearson": 0 if agreement.pearson is None else LEAST_PEARSON - agreement.pearson,
        "smd": abs(agreement.smd or 0) - MOST_SMD,
        "qwk_drop": (qwk_drop or 0) - MOST_DROP,
        "pearson_drop": (pearson_drop or 0) - MOST_DROP,
    }
    return [name for name, shortfall in shortfalls.items() if shortfall > ROUNDING]
