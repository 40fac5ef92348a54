"""Zesch et al.'s cluster strategies: each as the paper describes it, and as their code does it."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ...backends.gram import MAX_ROWS
from ...support.arrays import IntArray
from ...support.messages import ShortscoreError
from ..grader import Grader
from .base import Draw, Pool, Sample
from .kmeans import WEKA_SEED, Clustering, cluster

SEEDS_PER_RUN = 100_003  # so that two runs' seeds give different starts in every repeat


@dataclass(frozen=True)
class _OnClusters:
    kmeans: Literal["gram", "weka"] = "gram"
    features: str = "zesch"
    max_pool = MAX_ROWS

    def _clustering(self, pool: Pool, draw: Draw) -> Clustering:
        seed = (WEKA_SEED + draw.repeat + SEEDS_PER_RUN * draw.seed) % 2**31
        key = (self.kmeans, self.features, draw.size, seed)
        if key not in pool.memo:
            matrix = pool.matrices[self.features]
            pool.memo[key] = cluster(matrix, draw.size, seed, in_weka=self.kmeans == "weka")
        clustering: Clustering = pool.memo[key]
        return clustering


class Centroids(_OnClusters):
    """k-means with k = size; the answer nearest each centroid is graded."""

    def choose(self, pool: Pool, draw: Draw, grader: Grader) -> Sample:
        rows = np.sort(self._clustering(pool, draw).centres)
        return Sample(rows, grader.grade(rows), draw.size)


class CentroidsAsCoded(_OnClusters):
    """Nearest by unscaled L1 distance over the whole pool, so answers repeat."""

    def choose(self, pool: Pool, draw: Draw, grader: Grader) -> Sample:
        rows = np.sort(self._clustering(pool, draw).nearest_by_l1)
        return Sample(rows, grader.grade(rows), draw.size)


class WholeClusters(_OnClusters):
    """The score of the answer nearest each centroid goes to its whole cluster."""

    def choose(self, pool: Pool, draw: Draw, grader: Grader) -> Sample:
        clustering = self._clustering(pool, draw)
        labels = grader.grade(clustering.centres)[clustering.assignment]
        return Sample(np.arange(pool.size), labels, draw.size)


class WholeClustersAsCoded(_OnClusters):
    """Each cluster's majority score goes to all of its answers."""

    def choose(self, pool: Pool, draw: Draw, grader: Grader) -> Sample:
        clustering = self._clustering(pool, draw)
        majorities, _ = _grade_purest(clustering, grader)
        return Sample(np.arange(pool.size), majorities[clustering.assignment], draw.size)


@dataclass(frozen=True)
class PureClusters(_OnClusters):
    """Only the clusters whose majority has the share `purity`, or more to cover every score."""

    purity: float = 0.8

    def __post_init__(self) -> None:
        if not 0 <= self.purity <= 1:
            raise ShortscoreError("The option purity is a share from 0 to 1, such as 0.8.")

    def choose(self, pool: Pool, draw: Draw, grader: Grader) -> Sample:
        clustering = self._clustering(pool, draw)
        majorities, kept = _grade_purest(clustering, grader, self.purity)
        rows = np.flatnonzero(np.isin(clustering.assignment, kept))
        return Sample(rows, majorities[clustering.assignment[rows]], draw.size)


class PureClustersAsCoded(_OnClusters):
    """The purest clusters are relabelled, and every other answer keeps its human score."""

    def choose(self, pool: Pool, draw: Draw, grader: Grader) -> Sample:
        clustering = self._clustering(pool, draw)
        majorities, kept = _grade_purest(clustering, grader)
        labels = majorities[clustering.assignment]
        others = np.flatnonzero(~np.isin(clustering.assignment, kept))
        labels[others] = grader.look_up(others)
        return Sample(np.arange(pool.size), labels, draw.size)


def _grade_purest(
    clustering: Clustering, grader: Grader, enough: float = np.inf
) -> tuple[IntArray, list[int]]:
    """Every cluster's majority; and the purest ones, down to `enough` or until no score lacks."""
    majorities, purities = zip(*map(grader.grade_cluster, clustering.members()), strict=True)
    classes, seen, kept = grader.class_count(), set[int](), []
    for number in sorted(range(len(purities)), key=lambda number: -purities[number]):
        if purities[number] < enough and len(seen) == classes:
            break
        kept.append(number)
        seen.add(majorities[number])
    return np.array(majorities), kept
