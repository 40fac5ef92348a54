"""The two papers' set-ups and the figures that they print."""

from dataclasses import dataclass
from typing import NamedTuple

from .corpus_statistics import CorpusStatistics

ASAP = "asap"
POWERGRADING = "powergrading"


@dataclass(frozen=True)
class Paper:
    protocol: str
    citation: str
    title: str
    backend: str  # the one that runs all of the protocol
    random_strategy: str
    repeats: int
    sizes: tuple[int, ...]
    samples_whole_pool: bool  # whether a size may equal the pool's

    def sizes_for(self, pool: int) -> list[int]:
        return [s for s in self.sizes if s < pool or (s == pool and self.samples_whole_pool)]


ZESCH = Paper(
    protocol="zesch",
    citation="Zesch, Heilman & Cahill 2015",
    title="Reducing Annotation Efforts in Supervised Short Answer Scoring",
    backend="smo",
    random_strategy="random-all-classes",
    repeats=1000,
    sizes=(8, 16, 32, 64, 128, 256, 512, 1024),
    samples_whole_pool=True,
)
HEILMAN_MADNANI = Paper(
    protocol="heilman-madnani",
    citation="Heilman & Madnani 2015",
    title="The Impact of Training Data on Automated Short Answer Scoring Performance",
    backend="svr",
    random_strategy="random",
    repeats=20,
    sizes=(100, 200, 400, 800, 1600),
    samples_whole_pool=False,
)
PAPERS = {paper.protocol: paper for paper in (ZESCH, HEILMAN_MADNANI)}

# Zesch et al.

ZESCH_TABLE_1 = {
    ASAP: CorpusStatistics(10, 3, 4, 1704, 157, 48, 12, 0.040, 0.016),
    POWERGRADING: CorpusStatistics(10, 2, 2, 486, 157, 4, 2, 0.100, 0.005),
}
RATER_AGREEMENT = {POWERGRADING: 0.86}
ALL_DATA_KAPPA = {ASAP: 0.67, POWERGRADING: 0.96}
EXCHANGE_RATES = (1, 2, 4)
PURE_CLUSTERS = {"paper": "pure-clusters", "code": "pure-clusters-code"}  # strategy by reading

# Heilman & Madnani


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


HEILMAN_MADNANI_TABLE_1 = {
    "ASAP": CorpusOutline(10, "0–2 or 0–3", 27, 66),
    "Math": CorpusOutline(11, "0–2", 9, 16),
    "Reading 1": CorpusOutline(12, "0–3 or 0–4", 51, 79),
    "Reading 2": CorpusOutline(4, "0–3 or 0–4", 29, 111),
    "Science": CorpusOutline(7, "1–5", 16, 46),
}
HEILMAN_MADNANI_TABLE_2 = {
    100: KappaSpread(0.600, 0.095, 0.596, 0.343, 0.782),
    200: KappaSpread(0.649, 0.085, 0.638, 0.418, 0.810),
    400: KappaSpread(0.688, 0.085, 0.692, 0.473, 0.828),
    800: KappaSpread(0.730, 0.079, 0.742, 0.540, 0.851),
    1600: KappaSpread(0.747, 0.074, 0.761, 0.590, 0.863),
}
HEILMAN_MADNANI_TABLE_3 = {
    "log2SampleSize": 0.550,
    "log2MinSampleSizePerScore": 0.392,
    "meanLog2NumChar": -0.365,
    "numLevels": 0.033,
}
HEILMAN_MADNANI_TABLE_4 = {
    "ASAP": PredictionErrors(0.650, 0.654, 0.080, 0.064),
    "Math": PredictionErrors(0.558, 0.523, 0.095, 0.076),
    "Reading 1": PredictionErrors(0.708, 0.617, 0.039, 0.031),
    "Reading 2": PredictionErrors(0.497, 0.467, 0.070, 0.063),
    "Science": PredictionErrors(0.438, 0.464, 0.173, 0.139),
}
