"""Critics learn what return to expect from a state, so that an action can be judged against that."""
