"""Constants measured on the corpora's training answers. `tox -e calibrate` writes them."""

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

Z_80 = 1.2816  # an 80% interval reaches this many SDs either way


@dataclass(frozen=True)
class Calibration:
    """Each list weighs the terms that a function in agreement.py or forecast.py gives."""

    agreement_bias: list[float]
    agreement_sd: list[float]
    prior_level: list[float]
    prior_sd: float
    learning: list[float]
    pilot_sd: float
    lone_shift: float
    forecast_sd: list[float]


@cache
def packaged() -> Calibration:
    return Calibration(**json.loads(files(__package__).joinpath("calibration.json").read_bytes()))
