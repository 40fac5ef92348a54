"""Random numbers that depend on names alone: not on order, process or machine."""

from __future__ import annotations

import hashlib
import json
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def generator(*parts: object) -> np.random.Generator:
    import numpy as np  # `--help` imports this module

    return np.random.default_rng(int(digest(*parts)[:32], 16))
