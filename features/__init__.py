"""Text to matrices: the feature groups, the encoders, and the presets that combine groups."""
