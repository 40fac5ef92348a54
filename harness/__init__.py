"""Metrics, sampling strategies, protocols and claims; running and storing fits."""
