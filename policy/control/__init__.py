"""Whatever turns states into forces: a policy, LQR, or the user's own code."""
