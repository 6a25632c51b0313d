"""The window, opened by a user's program."""

import os
import sys
import threading
from pathlib import Path
from types import ModuleType

from swingup.app.disk.launch import Launch, kind_of
from swingup.app.window.loop import run_window
from swingup.policy.api import as_controller, world_of
from swingup.policy.config import Config
from swingup.policy.control.controller import refuse_other_rods
from swingup.policy.control.user_controller import UserController
from swingup.policy.models.policy import Policy
from swingup.policy.runtime.imports import complete_torch
from swingup.policy.store.controllers import is_lqr
from swingup.sim.plant import Plant


def launch_for(controller: object, settings: dict[str, object]) -> Launch:
    if is_lqr(controller):
        return Launch(world_of(Config.preset(), settings), control="lqr")
    if isinstance(controller, str | os.PathLike) and kind_of(Path(controller))[0] == "controller":
        return Launch(world_of(Config.preset(), settings), Path(controller))
    driver = as_controller(controller, Plant())
    if isinstance(driver, Policy):
        config = world_of(driver.config, settings)
        refuse_other_rods(driver, config.plant, "this policy")
        return Launch(config, named=tuple(settings), controller=driver)
    return Launch(world_of(Config.preset(), settings), controller=UserController(controller))


def watch_controller(controller: object, settings: dict[str, object]) -> None:
    launch, main = launch_for(controller, settings), sys.modules["__main__"]
    # Each process of a comparison would otherwise run the user's program again, and open a window of its own.
    sys.modules["__main__"] = ModuleType("__main__")
    try:
        run_window(launch, threading.Event())
    finally:
        sys.modules["__main__"] = main
        complete_torch()
