"""From a batch to a step: returns, estimators, the Fisher matrix and updates."""
