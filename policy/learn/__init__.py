"""From a batch to a step: returns, critics, estimators, the Fisher matrix and updates."""
