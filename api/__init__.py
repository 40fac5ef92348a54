"""The public functions, one file each, and the estimator."""
