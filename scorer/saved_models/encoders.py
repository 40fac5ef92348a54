"""A question's fine-tuned encoders as stored arrays, and back."""

import zipfile
from collections.abc import Mapping
from dataclasses import astuple
from typing import Any

import numpy as np

from ..finetuning.ensemble import Encoders
from ..finetuning.files import FILES, Pretrained, require_extra
from .formats import PRETRAINED


def encoder_arrays(encoders: Encoders | None) -> dict[str, Any]:
    if encoders is None:
        return {}
    return {
        "finetuned/changes": encoders.changes,
        "finetuned/steps": encoders.steps,
        "finetuned/heads": encoders.heads,
        "finetuned/share": np.array(encoders.share, float),
    }


def encoders_from(arrays: Mapping[str, Any], pretrained: Pretrained | None) -> Encoders | None:
    if "finetuned/share" not in arrays:
        return None
    share = float(arrays["finetuned/share"])
    if pretrained is None or not 0 <= share <= 1 or not len(arrays["finetuned/heads"]):
        raise ValueError("its fine-tuned encoders do not fit the rest")
    changes, steps, heads = (arrays[f"finetuned/{name}"] for name in ("changes", "steps", "heads"))
    encoders = Encoders(pretrained, changes, steps, heads, share)
    encoders.predict([], slice(1))  # fails where the arrays are not for this network
    return encoders


def write_pretrained(archive: zipfile.ZipFile, pretrained: Pretrained) -> None:
    for file, content in zip(FILES, astuple(pretrained), strict=True):
        with archive.open(PRETRAINED + file, "w", force_zip64=True) as member:
            member.write(content)


def read_pretrained(archive: zipfile.ZipFile) -> Pretrained | None:
    if PRETRAINED + FILES[0] not in archive.namelist():
        return None
    require_extra(f"{archive.filename} was trained with --finetune, so it")
    return Pretrained(*(archive.read(PRETRAINED + file) for file in FILES))
