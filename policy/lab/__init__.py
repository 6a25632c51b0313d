"""The gradient lab: every estimator, scored on the same batches of one frozen policy."""
