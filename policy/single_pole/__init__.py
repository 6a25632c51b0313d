"""All that the learner has that is tailored to one pole. `ppo-plain` uses none of it."""
