"""A fine-tuned encoder as its rounded changes to the pretrained one, which take far less room."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save

from ...support.arrays import NumberArray
from .inputs import Pretrained, TrainingOptions
from .network import Network, tensors_of
from .training import TunedEncoder, device_of

MOST_STEPS = 127  # either way; the largest change in an array sets its step


@lru_cache(maxsize=1)  # so that all questions share one copy
def _halved(whole: Pretrained) -> Pretrained:
    halves = {n: one.half() for n, one in tensors_of(whole).items() if one.is_floating_point()}
    return replace(whole, weights=save(halves))


def halved(folder: Path) -> Pretrained:
    """The model in float16."""
    return _halved(Pretrained.read(folder))


def changes_of(tuned: Network, pretrained: Pretrained) -> tuple[NumberArray, ...]:
    """Its changes, their steps, and its head."""
    changes, steps = [], []
    for after, before in zip(_trained(tuned), _trained(Network(pretrained, 1)), strict=True):
        change = (after.cpu() - before).flatten()
        steps.append(float(change.abs().max()) / MOST_STEPS or 1)
        changes.append((change / steps[-1]).round().to(torch.int8).numpy())
    head = torch.cat([tuned.head.data[0], tuned.bias.data]).cpu().numpy()
    return np.concatenate(changes), np.array(steps), head


def restored(
    pretrained: Pretrained, members: Iterable[tuple[NumberArray, ...]], settings: TrainingOptions
) -> Iterator[TunedEncoder]:
    """One after another in the same network, so use each before asking for the next."""
    network = Network(pretrained, 1).to(device := device_of(settings))
    weights = _trained(network)
    starts, sizes = [one.clone() for one in weights], [one.numel() for one in weights]
    for changes, steps, head in members:
        parts = torch.split(torch.tensor(changes, device=device), sizes)
        for weight, start, part, step in zip(weights, starts, parts, steps.tolist(), strict=True):
            weight.copy_(start + step * part.view_as(start))
        network.head.data.copy_(torch.tensor(head[:-1]).view_as(network.head))
        network.bias.data.fill_(float(head[-1]))
        yield TunedEncoder(network, replace(settings, precision="float32"))


def _trained(network: Network) -> list[torch.Tensor]:
    named = dict(network.encoder.named_parameters())
    return [named[name].data for name in sorted(named) if named[name].requires_grad]
