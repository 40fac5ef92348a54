"""How an encoder is fine-tuned. Needs no PyTorch, so that options are checked at once."""

from dataclasses import dataclass
from math import inf
from typing import Literal

from ...support.errors import ShortscoreError


@dataclass(frozen=True)
class Settings:
    epochs: int = 4
    min_steps: int = 100  # a small sample gets more epochs, until it has had these
    rate: float = 1.5e-4  # at its peak
    batch: int = 16
    max_tokens: int = 256
    threads: int = 1  # their number changes the order of sums, and so the result
    device: Literal["auto", "cpu"] = "auto"
    precision: Literal["auto", "float32"] = "auto"

    def __post_init__(self) -> None:
        for name in ("epochs", "min_steps", "rate", "batch", "max_tokens", "threads"):
            if not 0 < (value := getattr(self, name)) < inf:
                raise ShortscoreError(f"For fine-tuning, {name} must be above 0, not {value}.")
