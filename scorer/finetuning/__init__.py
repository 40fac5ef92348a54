"""A pretrained encoder, fine-tuned on the graded answers."""
