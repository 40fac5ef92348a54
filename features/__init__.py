"""Text to matrices: one file per feature group, and the presets that combine them."""
