"""The policy π(a|s): its inputs, its network, its distribution, and the scores ∇ ln π."""
