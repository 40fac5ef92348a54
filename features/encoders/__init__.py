"""Pretrained sentence encoders: finding one, running it, and caching its vectors."""
