"""A question's model as the stored fields, and back."""

import zipfile
from collections.abc import Mapping
from dataclasses import astuple, replace
from typing import Any

import numpy as np

from ...datasets.scale import Scale
from ...features.groups.hashed_ngrams import HASH_BITS, HashedCharacters, HashedWords, all_runs
from ..expected_kappa import ExpectedKappa
from ..finetuning.ensemble import Encoders
from ..finetuning.inputs import FILES, Pretrained, require_extra
from ..flags.flagger import Flagger
from ..model import QuestionModel
from ..process import kernel_weights, process, space
from ..process.covariates import Covariates, place_references
from ..process.key_terms import KeyTerms
from ..process.levels import KappaRounding, OrderedProbit
from ..process.pool import FittedScorer
from .formats import (
    ARRAYS,
    COVARIATE_ARRAYS,
    FINETUNED_ARRAYS,
    FLAGGER,
    PRETRAINED,
    Constants,
    StoredAgreement,
    StoredModel,
)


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


Arrays = Mapping[str, Any]

CONSTANTS = Constants(
    hash_bits=HASH_BITS,
    character_runs=(HashedCharacters.shortest, HashedCharacters.longest),
    word_runs=(HashedWords.shortest, HashedWords.longest),
    rare_term_count=space.RARE,
    common_term_share=space.COMMON_SHARE,
    mean_variance=kernel_weights.MEAN_VARIANCE,
    least_sd=process.MIN_SD,
)


def to_fields(model: QuestionModel) -> tuple[StoredModel, Arrays]:
    scorer, fitted, agreement = model.scorer, model.scorer.process, model.agreement
    entry = StoredModel(
        id=model.id,
        scale=list(model.scale.values),
        texts=model.texts,
        levels=model.levels,
        learned=model.learned,
        embeddings=model.encoder,
        unlike_below=model.unlike_below,
        confidence_percentiles=model.confidence_percentiles,
        agreement=StoredAgreement(agreement.qwk, agreement.low, agreement.high)
        if agreement
        else None,
        warnings=model.warnings,
        positions=scorer.rounding.positions.tolist(),
        has_true_bottom=model.scale.has_true_bottom,
        references=list(model.references),
    )
    flagger = model.flagger.to_arrays() if model.flagger else {}
    return entry, {
        **_covariate_arrays(model),
        **encoder_arrays(scorer.encoders),
        **{FLAGGER + name: values for name, values in flagger.items()},
        "Space.columns": fitted.space.columns,
        "Space.counts": fitted.space.counts,
        "Space.pool_size": fitted.space.pool_size,
        "Space.topic_terms": fitted.space.topic_terms,
        "Space.loadings": fitted.space.loadings,
        "Space.centre": fitted.space.centre,
        "Space.trend_scales": fitted.space.trend_scales,
        "Space.widths": fitted.space.widths,
        "Settings.weights": fitted.settings.weights,
        "Settings.noise": fitted.settings.noise,
        "Settings.key_weight": fitted.settings.key_weight,
        "Settings.slopes": fitted.settings.slopes,
        "Settings.offset": fitted.settings.offset,
        "KeyTerms.columns": fitted.key_terms.columns,
        "KeyTerms.weights": fitted.key_terms.weights,
        "Cuts.positions": scorer.probit.positions,
        "Cuts.stretch": scorer.probit.stretch,
        "Decision.mean": scorer.rounding.mean,
        "Decision.kappa": scorer.rounding.kappa,
        "embeddings": np.array(fitted.graded.dense),
    }


def _covariate_arrays(model: QuestionModel) -> Arrays:
    if model.covariates is None:
        return {}
    return {
        "clues/bounds": model.covariates.bounds,
        "clues/centres": model.covariates.centres,
        "clues/weights": model.covariates.weights,
        "clues/slopes": model.scorer.process.settings.covariate_slopes,
        "clues/graded": np.nan_to_num(model.scorer.process.graded.covariates),
    }


def from_fields(entry: StoredModel, arrays: Arrays, pretrained: Pretrained | None) -> QuestionModel:
    """Raises ValueError or IndexError where the parts do not fit together."""
    _check_shapes(entry, arrays)
    agreement, scorer, covariates = entry.agreement, _scorer(entry, arrays), None
    if "clues/bounds" in arrays:
        covariates = Covariates(
            references=place_references(scorer.process.space, entry.references),
            bounds=arrays["clues/bounds"],
            centres=arrays["clues/centres"],
            weights=arrays["clues/weights"],
        )
    flagger = {n.removeprefix(FLAGGER): a for n, a in arrays.items() if n.startswith(FLAGGER)}
    return QuestionModel(
        id=entry.id,
        scale=Scale(tuple(entry.scale), entry.has_true_bottom),
        texts=entry.texts,
        levels=entry.levels,
        learned=entry.learned,
        scorer=replace(scorer, encoders=encoders_from(arrays, pretrained)),
        encoder=entry.embeddings,
        unlike_below=entry.unlike_below,
        confidence_percentiles=entry.confidence_percentiles,
        agreement=ExpectedKappa(agreement.qwk, agreement.low, agreement.high)
        if agreement
        else None,
        warnings=entry.warnings,
        references=entry.references,
        covariates=covariates,
        flagger=Flagger.from_arrays(flagger) if flagger else None,
    )


def _scorer(entry: StoredModel, arrays: Arrays) -> FittedScorer:
    own_space = space.Space(
        columns=arrays["Space.columns"],
        counts=arrays["Space.counts"],
        pool_size=arrays["Space.pool_size"],
        topic_terms=arrays["Space.topic_terms"],
        loadings=arrays["Space.loadings"],
        centre=arrays["Space.centre"],
        trend_scales=arrays["Space.trend_scales"],
        widths=arrays["Space.widths"],
    )
    settings = process.Hyperparameters(
        weights=arrays["Settings.weights"],
        noise=arrays["Settings.noise"],
        key_weight=arrays["Settings.key_weight"],
        slopes=arrays["Settings.slopes"],
        offset=arrays["Settings.offset"],
        covariate_slopes=arrays.get("clues/slopes", np.zeros(2)),
    )
    positions = np.array(entry.positions or range(len(entry.scale)), dtype=float)
    labels = positions[entry.levels][entry.learned]
    graded = own_space.place(
        all_runs([entry.texts[r] for r in entry.learned]), arrays["embeddings"]
    )
    graded = replace(graded, covariates=arrays.get("clues/graded", graded.covariates))
    # The offset was computed from these very texts and grades.
    if abs((labels - settings.prior_mean(graded)).mean()) > 1e-4:
        raise ValueError("its graded answers are not those that it learned from")
    key_terms = KeyTerms(arrays["KeyTerms.columns"], arrays["KeyTerms.weights"])
    return FittedScorer(
        process.Process(own_space, settings, key_terms, graded, labels),
        OrderedProbit(arrays["Cuts.positions"], arrays["Cuts.stretch"]),
        KappaRounding(positions, arrays["Decision.mean"], arrays["Decision.kappa"]),
    )


def _check_shapes(entry: StoredModel, arrays: Arrays) -> None:
    encoders = int(entry.embeddings is not None)
    sizes: dict[str | int, int] = {
        1: 1,
        2: 2,
        3: 3,
        "cuts": len(entry.scale) - 1,
        "learned": len(entry.learned),
        "encoders": encoders,
        "radial kernels": 2 + encoders,
        "kernels": 6 + encoders,
    }
    expected = dict(ARRAYS)
    for optional in (COVARIATE_ARRAYS, FINETUNED_ARRAYS):
        if optional.keys() & arrays.keys():
            expected |= optional
    for name, (kind, shape) in expected.items():
        values = arrays[name]
        if name == "embeddings" and not encoders:
            shape = ("encoders",)
        wanted = [sizes.setdefault(*pair) for pair in zip(shape, values.shape, strict=True)]
        if values.dtype.kind != kind or wanted != [*values.shape] or not np.isfinite(values).all():
            raise ValueError(f"{name} does not fit the rest")
    kinds = {type(score) for score in entry.scale}
    is_ordered = kinds == {str} or (kinds == {float} and entry.scale == sorted(set(entry.scale)))
    if not is_ordered or len(entry.texts) != len(entry.levels):
        raise ValueError("its scale or its grades do not fit the rest")
