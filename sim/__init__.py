"""The world: the plant, its equations of motion and the task."""

from typing import TYPE_CHECKING, Any

from swingup.sim.plant import Plant

if TYPE_CHECKING:
    from swingup.sim.physics import step

__all__ = ["Plant", "step"]


def __getattr__(name: str) -> Any:
    # On demand, so that `swingup --help` does not wait for numpy.
    if name == "step":
        from swingup.sim.physics import step

        return step
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
