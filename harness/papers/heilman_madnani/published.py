"""The figures that Heilman & Madnani print."""

from typing import NamedTuple


class CorpusOutline(NamedTuple):
    prompts: int
    scores: str
    fewest_words: int
    most_words: int


class KappaSpread(NamedTuple):
    mean: float
    sd: float
    median: float
    minimum: float
    maximum: float


class PredictionErrors(NamedTuple):
    pearson: float | None
    spearman: float | None
    rmse: float
    mae: float


TABLE_1 = {
    "ASAP": CorpusOutline(10, "0–2 or 0–3", 27, 66),
    "Math": CorpusOutline(11, "0–2", 9, 16),
    "Reading 1": CorpusOutline(12, "0–3 or 0–4", 51, 79),
    "Reading 2": CorpusOutline(4, "0–3 or 0–4", 29, 111),
    "Science": CorpusOutline(7, "1–5", 16, 46),
}
TABLE_2 = {
    100: KappaSpread(0.600, 0.095, 0.596, 0.343, 0.782),
    200: KappaSpread(0.649, 0.085, 0.638, 0.418, 0.810),
    400: KappaSpread(0.688, 0.085, 0.692, 0.473, 0.828),
    800: KappaSpread(0.730, 0.079, 0.742, 0.540, 0.851),
    1600: KappaSpread(0.747, 0.074, 0.761, 0.590, 0.863),
}
TABLE_3 = {
    "log2SampleSize": 0.550,
    "log2MinSampleSizePerScore": 0.392,
    "meanLog2NumChar": -0.365,
    "numLevels": 0.033,
}
TABLE_4 = {
    "ASAP": PredictionErrors(0.650, 0.654, 0.080, 0.064),
    "Math": PredictionErrors(0.558, 0.523, 0.095, 0.076),
    "Reading 1": PredictionErrors(0.708, 0.617, 0.039, 0.031),
    "Reading 2": PredictionErrors(0.497, 0.467, 0.070, 0.063),
    "Science": PredictionErrors(0.438, 0.464, 0.173, 0.139),
}
