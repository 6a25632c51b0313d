"""More credit for the actions near upright."""

from swingup.sim.physics import Real
from swingup.sim.plant import THETA
from swingup.sim.task import UPRIGHT_ANGLE


def upright_emphasis(states: Real, focus: float) -> Real:
    """A factor of 1 + focus at upright that falls to about 1 in the swing.

    Advantages while balancing are tiny beside those of the swing, and would otherwise drown in its noise.
    """
    return 1 + focus * (1 + (states[THETA] / UPRIGHT_ANGLE).square()).reciprocal()
