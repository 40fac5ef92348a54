"""The arrays in which a saved model holds its checks."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...features.groups.hashed_ngrams import COLUMNS, HASH_BITS
from . import gaming, usage, words

Arrays = Mapping[str, NDArray[Any]]

# What the stored hashes, counts and limits mean depends on these.
CONSTANTS = (
    *(HASH_BITS, words.STEM, words.LONG, usage.SHORT, usage.GRAMMAR_WORDS, usage.KNOWN_FROM),
    *(gaming.AT_ENDS, gaming.PAIR_PRIOR, *gaming.ORDER_RANGE, gaming.SHUFFLED),
    *(gaming.KEYWORD, gaming.OTHER_WORD, gaming.GRAMMAR_WORD, gaming.JOINED_SHARE),
    *(gaming.NEW_PAIRS, *gaming.SUBJECT_FROM, gaming.RARE_AT_MOST),
    *(gaming.STRAYED, gaming.STRAYED_AT_ENDS),
)

# Each array's type, its shape (a name is a size that they share), and its least and greatest value.
FIELDS: dict[str, tuple[type, tuple[int | str, ...], float, float]] = {
    "constants": (np.float64, (len(CONSTANTS),), -np.inf, np.inf),
    "answers": (np.int64, ("answers",), -np.inf, np.inf),
    "stems": (np.int32, ("stems",), 0, COLUMNS - 1),
    "uses": (np.int32, ("stems",), 1, np.inf),
    "users": (np.int32, ("stems",), 1, np.inf),
    "grammar": (np.int8, ("stems",), 0, usage.SORTS - 1),
    "pairs": (np.int32, ("pairs",), 0, COLUMNS - 1),
    "pair_users": (np.int32, ("pairs",), 1, np.inf),
    "affinities": (np.float32, (usage.SORTS, usage.SORTS), 1e-12, 1e12),
    "question_pairs": (np.int32, ("question",), 0, COLUMNS - 1),
    "new_pairs": (np.float64, (), 1e-12, 1 - 1e-12),
    "most_disorder": (np.float64, (), 0, np.inf),
    "most_straying": (np.float64, (), 0, np.inf),
    "familiarity": (np.float64, (), 0, np.inf),
    "familiarity_sd": (np.float64, (), 0, np.inf),
    "unlike_below": (np.float64, (), -1, 1),
}
ORDERED = ("stems", "pairs", "question_pairs")


def packed(**fields: object) -> dict[str, NDArray[Any]]:
    fields["constants"] = CONSTANTS
    return {name: np.asarray(fields[name], dtype) for name, (dtype, *_) in FIELDS.items()}


def validate(arrays: Arrays) -> None:
    sizes: dict[int | str, int] = {}
    for name, (dtype, shape, least, greatest) in FIELDS.items():
        values = arrays.get(name)
        if values is None or values.dtype != dtype or values.ndim != len(shape):
            raise ValueError(f"its checks lack {name}")
        wanted = tuple(
            sizes.setdefault(size, found) if isinstance(size, str) else size
            for size, found in zip(shape, values.shape, strict=True)
        )
        in_range = np.isfinite(values) & (least <= values) & (values <= greatest)
        in_order = name not in ORDERED or (np.diff(values) > 0).all()
        if wanted != values.shape or not in_range.all() or not in_order:
            raise ValueError(f"in its checks, {name} does not fit the rest")
    if tuple(arrays["constants"]) != CONSTANTS:
        raise ValueError("its checks were made with other constants")
