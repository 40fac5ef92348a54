"""A question's model as the stored fields, and back."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ...datasets.scale import Scale
from ...features.groups.hashed_ngrams import HashedCharacters, HashedWords, all_runs
from ...features.hashing import HASH_BITS
from ..agreement import Agreement
from ..finetuning.files import Pretrained
from ..flags.checks import Checks
from ..model import QuestionModel
from ..process import kernel_weights, process, space
from ..process.clues import Clues, place_references
from ..process.key_terms import KeyTerms
from ..process.levels import Cuts, Decision
from ..process.scorer import FittedScorer
from .encoders import encoder_arrays, encoders_from
from .formats import (
    ARRAYS,
    CHECKS,
    CLUE_ARRAYS,
    FINETUNED_ARRAYS,
    Constants,
    StoredAgreement,
    StoredQuestion,
)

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


def to_fields(model: QuestionModel) -> tuple[StoredQuestion, Arrays]:
    scorer, fitted, agreement = model.scorer, model.scorer.process, model.agreement
    entry = StoredQuestion(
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
        positions=scorer.decision.positions.tolist(),
        has_true_bottom=model.scale.has_true_bottom,
        references=list(model.references),
    )
    checks = model.checks.to_arrays() if model.checks else {}
    return entry, {
        **_clue_arrays(model),
        **encoder_arrays(scorer.encoders),
        **{CHECKS + name: values for name, values in checks.items()},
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
        "Cuts.positions": scorer.cuts.positions,
        "Cuts.stretch": scorer.cuts.stretch,
        "Decision.mean": scorer.decision.mean,
        "Decision.kappa": scorer.decision.kappa,
        "embeddings": np.array(fitted.graded.dense),
    }


def _clue_arrays(model: QuestionModel) -> Arrays:
    if model.clues is None:
        return {}
    return {
        "clues/bounds": model.clues.bounds,
        "clues/centres": model.clues.centres,
        "clues/weights": model.clues.weights,
        "clues/slopes": model.scorer.process.settings.clue_slopes,
        "clues/graded": np.nan_to_num(model.scorer.process.graded.clues),
    }


def from_fields(
    entry: StoredQuestion, arrays: Arrays, pretrained: Pretrained | None
) -> QuestionModel:
    """Raises ValueError or IndexError where the parts do not fit together."""
    _check_shapes(entry, arrays)
    agreement, scorer, clues = entry.agreement, _scorer(entry, arrays), None
    if "clues/bounds" in arrays:
        clues = Clues(
            references=place_references(scorer.process.space, entry.references),
            bounds=arrays["clues/bounds"],
            centres=arrays["clues/centres"],
            weights=arrays["clues/weights"],
        )
    checks = {n.removeprefix(CHECKS): a for n, a in arrays.items() if n.startswith(CHECKS)}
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
        agreement=Agreement(agreement.qwk, agreement.low, agreement.high) if agreement else None,
        warnings=entry.warnings,
        references=entry.references,
        clues=clues,
        checks=Checks.from_arrays(checks) if checks else None,
    )


def _scorer(entry: StoredQuestion, arrays: Arrays) -> FittedScorer:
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
    settings = process.Settings(
        weights=arrays["Settings.weights"],
        noise=arrays["Settings.noise"],
        key_weight=arrays["Settings.key_weight"],
        slopes=arrays["Settings.slopes"],
        offset=arrays["Settings.offset"],
        clue_slopes=arrays.get("clues/slopes", np.zeros(2)),
    )
    positions = np.array(entry.positions or range(len(entry.scale)), dtype=float)
    labels = positions[entry.levels][entry.learned]
    graded = own_space.place(
        all_runs([entry.texts[r] for r in entry.learned]), arrays["embeddings"]
    )
    graded = replace(graded, clues=arrays.get("clues/graded", graded.clues))
    # The offset was computed from these very texts and grades.
    if abs((labels - settings.prior_mean(graded)).mean()) > 1e-4:
        raise ValueError("its graded answers are not those that it learned from")
    key_terms = KeyTerms(arrays["KeyTerms.columns"], arrays["KeyTerms.weights"])
    return FittedScorer(
        process.Process(own_space, settings, key_terms, graded, labels),
        Cuts(arrays["Cuts.positions"], arrays["Cuts.stretch"]),
        Decision(positions, arrays["Decision.mean"], arrays["Decision.kappa"]),
    )


def _check_shapes(entry: StoredQuestion, arrays: Arrays) -> None:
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
    for optional in (CLUE_ARRAYS, FINETUNED_ARRAYS):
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
