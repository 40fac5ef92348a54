"""Pearson's r. It is None where a rater gives one score throughout."""

import math

from ..support.arrays import FloatArray
from .kappa import ROUNDING_ERROR


def pearson(first: FloatArray, second: FloatArray) -> float | None:
    a, b = first - first[0], second - second[0]  # small squares keep their precision
    return pearson_from_sums(len(a), a.sum(), b.sum(), a.dot(a), b.dot(b), a.dot(b))


def pearson_from_sums(
    n: int,
    first: float,
    second: float,
    first_squares: float,
    second_squares: float,
    products: float,
) -> float | None:
    a, b = first_squares - first * first / n, second_squares - second * second / n
    if a <= ROUNDING_ERROR * first_squares or b <= ROUNDING_ERROR * second_squares:
        return None
    return max(-1.0, min(1.0, float(products - first * second / n) / math.sqrt(a * b)))
