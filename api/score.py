from pathlib import Path
from typing import Unpack

from ..support.errors import ShortscoreError
from .options import GradingOptions, Output
from .train import Grading


def score(
    file: Path,
    /,
    *,
    out: Output,
    model: Path | None = None,
    review: float = 0.2,
    **options: Unpack[GradingOptions],
) -> Grading:
    """Score every answer, with a saved model or from the grades given, and mark the doubtful.

    Args:
        file: The answers. Scores in it stay as they are.
        out: The file to write: the input, with predicted_score, confidence and needs_review.
        model: From `shortscore train`. Without it, the grades in FILE and --graded are learned.
        review: The share of answers to mark as least sure. Default: 0.2.
    """
    from ..datasets.layouts.writing import check_output, write_scored
    from ..grading.model_file import load_models
    from ..grading.outcomes import outcome_of
    from ..grading.pools import counterparts
    from ..grading.scoring import score_question
    from ..support.progress import progress
    from .own_answers import (
        encoder_of,
        read_pools,
        refuse_to_lose_grades,
        sheets_of,
        train_all,
    )

    if not 0 <= review <= 1:
        raise ShortscoreError("--review is a share from 0 to 1, such as 0.2.")
    if model and sheets_of(options):
        raise ShortscoreError(
            "Give --model to use a saved model, or --graded to learn one: not both."
        )
    check_output(out, [file, model, *sheets_of(options)])
    answers, pools = read_pools(file, options)
    refuse_to_lose_grades(Path(out), pools, options)
    encoder = encoder_of(options)
    models = load_models(Path(model)) if model else train_all(file, pools, encoder)
    if model and (encoder := encoder or models[0].embeddings):
        models = [each.with_encoder(encoder) for each in models]
    by_id = counterparts([pool.id for pool in pools], {m.id: m for m in models}, f"{model}")
    results = {}
    with progress("Scoring", len(pools)) as advance:
        for pool in pools:
            results[pool.id] = score_question(pool, by_id.get(pool.id), review)
            advance(1)
    write_scored(out, answers, results)
    outcomes = [outcome_of(p, by_id.get(p.id), results[p.id], saved=bool(model)) for p in pools]
    return Grading(Path(out), outcomes)
