"""The dual of a two-class SVM, by sequential minimal optimisation on a Gram matrix.

It minimises b'Kb/2 - y'b over signed weights b that sum to 0, picking pairs by second-order gain
(Fan, Chen & Lin 2005), and stops by Weka's rule. Every pass over the answers is free of branches,
so that it compiles to vector instructions.
"""

import numpy as np

from ..support.arrays import FloatArray, IntArray, compiled

TOLERANCE = 0.001
MAX_ITERATIONS = 20_000_000
BLOCKED = np.float32(1e15)  # subtracted from an answer whose weight cannot move that way
FLAT = np.float32(1e-6)  # the curvature between identical answers
ZERO, TWO = np.float32(0), np.float32(2)


@compiled(fastmath=True)
def solve(
    gram: IntArray,
    positions: IntArray,
    measures: FloatArray,
    limits: FloatArray,
    workspace: FloatArray,
) -> tuple[FloatArray, float]:
    """The weights and the threshold. Each weight lies between 0 and its signed limit.

    The kernel is `gram[positions][:, positions] + measures.T @ measures`. Its rows are gathered
    when first needed, and kept in `workspace` for as long as there is room.
    """
    count = len(positions)
    stride = (count + 15) // 16 * 16  # whole vectors: the padding is blocked both ways
    capacity = min(count, len(workspace) // stride)
    cache = workspace[: capacity * stride].reshape(capacity, stride)
    slot_of, owner = np.full(count, -1), np.full(capacity, -1)
    next_slot = 0

    weights = np.zeros(count)
    gradient, diagonal = np.zeros(stride, np.float32), np.zeros(stride, np.float32)
    no_rise, no_fall = np.full(stride, BLOCKED), np.full(stride, BLOCKED)
    rising = 0
    for answer in range(count):
        diagonal[answer] = gram[positions[answer], positions[answer]]
        for measure in range(measures.shape[0]):
            diagonal[answer] += measures[measure, answer] ** 2
        if limits[answer] > 0:
            gradient[answer], no_rise[answer], rising = -1, 0, answer
        else:
            gradient[answer], no_fall[answer] = 1, 0
    index_bits = np.int32(15)
    while index_bits < stride - 1:
        index_bits = np.int32(2 * index_bits + 1)

    for _ in range(MAX_ITERATIONS):
        if slot_of[rising] < 0:
            next_slot = _claim_slot(rising, -1, next_slot, slot_of, owner)
            _gather(cache[slot_of[rising]], gram, positions, measures, rising)
        first = slot_of[rising]
        falling, gap = _best_partner(cache, first, rising, gradient, diagonal, no_fall, index_bits)
        if gap <= 2 * TOLERANCE:
            break
        if slot_of[falling] < 0:
            next_slot = _claim_slot(falling, first, next_slot, slot_of, owner)
            _gather(cache[slot_of[falling]], gram, positions, measures, falling)

        curvature = max(diagonal[rising] + diagonal[falling] - 2 * cache[first, falling], FLAT)
        room_above = max(limits[rising], 0.0) - weights[rising]
        room_below = weights[falling] - min(limits[falling], 0.0)
        step = min((gradient[falling] - gradient[rising]) / curvature, room_above, room_below)
        weights[rising] += step
        weights[falling] -= step
        no_rise[rising] = BLOCKED if room_above - step < 1e-9 else ZERO
        no_fall[falling] = BLOCKED if room_below - step < 1e-9 else ZERO
        no_fall[rising] = no_rise[falling] = ZERO
        rising = _take_step(
            cache, first, slot_of[falling], np.float32(step), rising, gradient, no_rise, index_bits
        )
    else:
        raise ArithmeticError("SMO did not converge")

    lowest, highest = BLOCKED, -BLOCKED
    for answer in range(count):
        lowest = min(lowest, gradient[answer] + no_rise[answer])
        highest = max(highest, gradient[answer] - no_fall[answer])
    return weights, float(lowest + highest) / 2


@compiled(inline=True)
def _claim_slot(answer: int, spared: int, slot: int, slot_of: IntArray, owner: IntArray) -> int:
    """Give `answer` the oldest slot but `spared`, and return the slot to try next."""
    if slot == spared:
        slot = (slot + 1) % len(owner)
    if owner[slot] >= 0:
        slot_of[owner[slot]] = -1
    owner[slot], slot_of[answer] = answer, slot
    return (slot + 1) % len(owner)


@compiled(fastmath=True)
def _gather(
    row: FloatArray, gram: IntArray, positions: IntArray, measures: FloatArray, answer: int
) -> None:
    shared = gram[positions[answer]]
    for other in range(len(positions)):
        row[other] = shared[positions[other]]
    for measure in range(measures.shape[0]):
        own = measures[measure, answer]
        for other in range(len(positions)):
            row[other] += own * measures[measure, other]
    for other in range(len(positions), len(row)):
        row[other] = 0


# An argmax does not vectorise, but a maximum of integers does. Positive floats order as their bits
# do, so the two searches below put an answer's index in the lowest bits of its value.


@compiled(fastmath=True, inline=True)
def _best_partner(
    cache: FloatArray,
    slot: int,
    rising: int,
    gradient: FloatArray,
    diagonal: FloatArray,
    no_fall: FloatArray,
    index_bits: np.int32,
) -> tuple[int, np.float32]:
    """The answer whose weight gains most by falling, and the largest violation of optimality."""
    own_gradient, own_diagonal = gradient[rising], diagonal[rising]
    best = widest = np.int32(0)
    for other in range(len(gradient)):
        gap = np.float32(max(gradient[other] - own_gradient - no_fall[other], ZERO))
        curvature = max(own_diagonal + diagonal[other] - TWO * cache[slot, other], FLAT)
        gain = np.float32(gap * gap / curvature).view(np.int32)
        best = max(best, np.int32((gain & ~index_bits) | other))
        widest = max(widest, np.float32(gap).view(np.int32))
    return int(best & index_bits), np.int32(widest).view(np.float32)


@compiled(fastmath=True, inline=True)
def _take_step(
    cache: FloatArray,
    first: int,
    second: int,
    step: np.float32,
    risen: int,
    gradient: FloatArray,
    no_rise: FloatArray,
    index_bits: np.int32,
) -> int:
    """Update the gradient, and return the answer with the lowest one among those that can rise."""
    # Measured from a gradient near the optimum's, values keep their precision without the low bits.
    origin = gradient[risen]
    best = np.int32(-(2**31))
    for other in range(len(gradient)):
        gradient[other] += step * (cache[first, other] - cache[second, other])
        bits = np.float32(origin - gradient[other] - no_rise[other]).view(np.int32)
        ordered = np.int32(bits ^ ((bits >> 31) & 0x7FFFFFFF))  # negative floats order backwards
        best = max(best, np.int32((ordered & ~index_bits) | other))
    return int(best & index_bits)
