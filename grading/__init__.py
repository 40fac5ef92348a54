"""A class's answers and grades in memory: selecting, scoring and planning, and saved models."""
