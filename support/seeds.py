"""Random numbers that depend on names alone: not on order, process or machine."""

import hashlib
import json

import numpy as np


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def generator(*parts: object) -> np.random.Generator:
    return np.random.default_rng(int(digest(*parts)[:32], 16))
