"""Where a run of training has got to."""

import enum


class Phase(enum.Enum):
    LOADING = "Loading the simulator"
    LOADING_TORCH = "Loading PyTorch"
    COMPILING = "Compiling the simulator"
    RUNNING = "Training"
    PAUSED = "Paused"
    FINISHED = "Finished"
    STOPPED = "Stopped"  # by an error, or for another run

    @property
    def is_waiting(self) -> bool:
        return self in (Phase.LOADING, Phase.LOADING_TORCH, Phase.COMPILING)
