"""The figures that Zesch et al. print. Their text has no values for the curves."""

from ...statistics.corpora import CorpusStatistics
from .protocol import ASAP, POWERGRADING

TABLE_1 = {
    ASAP: CorpusStatistics(10, 3, 4, 1704, 157, 48, 12, 0.040, 0.016),
    POWERGRADING: CorpusStatistics(10, 2, 2, 486, 157, 4, 2, 0.100, 0.005),
}
RATER_AGREEMENT = {POWERGRADING: 0.86}
ALL_DATA_KAPPA = {ASAP: 0.67, POWERGRADING: 0.96}
