"""A blind random check of the model's scores, and the scores of which its bound is true."""
