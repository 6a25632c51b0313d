"""All that the learner has that is tailored to a chain of rods."""
