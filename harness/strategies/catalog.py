"""The strategies that can be asked for by name."""

from ...support.registry import Registry
from .base import Strategy

_HERE = "shortscore.harness.strategies"
STRATEGIES: Registry[Strategy] = Registry(
    "strategy",
    "shortscore.strategies",
    {
        "random": f"{_HERE}.base:Random",
        "random-all-classes": f"{_HERE}.base:RandomAllClasses",
        "centroids": f"{_HERE}.clusters:Centroids",
        "clusters": f"{_HERE}.clusters:WholeClusters",
        "pure-clusters": f"{_HERE}.clusters:PureClusters",
        "centroids-code": f"{_HERE}.clusters:CentroidsAsCoded",
        "clusters-code": f"{_HERE}.clusters:WholeClustersAsCoded",
        "pure-clusters-code": f"{_HERE}.clusters:PureClustersAsCoded",
        "coverage": f"{_HERE}.model_based:Coverage",
        "active": f"{_HERE}.model_based:Active",
        "uncertainty": f"{_HERE}.model_based:Uncertainty",
    },
)
