"""Inputs that were made for the swing-up of one pole. Plain arithmetic, for numpy and for compiled loops."""

from swingup.sim.physics import Real, sin_cos, smooth_sign

_BASIC = "position", "speed", "lean", "spin"
# All but the last change sign in a mirror, and a symmetric policy sees only those.
INPUT_NAMES = (
    *_BASIC, *(f"{name} × height" for name in _BASIC), *(f"{name} near the top" for name in _BASIC),
    "angle", "spin cubed", "spin cubed × height", "height",
)  # fmt: skip
INPUTS = len(INPUT_NAMES)
# Which of them each choice of the setting `inputs` takes: the first so many, and the last.
INPUT_COUNTS = {"tailored": 14, "extended": INPUTS}


def tailored_inputs(scale: Real, x: Real, x_dot: Real, theta: Real, theta_dot: Real) -> tuple[Real, ...]:
    """For θ in [−π, π).

    x saturates, so that far from home looks alike at any distance. `top` is nil except near upright,
    so that balancing has weights of its own, which the noise of the swing does not shake. θ jumps from
    π to −π at the bottom, which lets a symmetric policy choose a side when it hangs exactly at rest.
    The spin cubed lets it feed a slow swing and brake a fast one, however fast.
    """
    sin, cos = sin_cos(theta)
    place = smooth_sign(x * scale[0])
    place, speed, lean, spin = place + place, x_dot * scale[1], sin + sin, theta_dot * scale[3]
    top = 0.5 + 0.5 * cos
    for _ in range(4):
        top = top * top
    top = top + top
    cube = 0.25 * spin * spin * spin
    return (
        place, speed, lean, spin,
        place * cos, speed * cos, lean * cos, spin * cos,
        place * top, speed * top, lean * top, spin * top,
        theta * scale[2], cube, cube * cos, cos,
    )  # fmt: skip
