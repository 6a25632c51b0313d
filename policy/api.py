"""The functions that take a controller in any form that a user may have it in."""

import os

from swingup.policy.config import WORLD_SETTINGS, Config
from swingup.policy.control.classical import Classical
from swingup.policy.control.controller import Controller
from swingup.policy.control.user_controller import UserController
from swingup.policy.evaluation.metrics import Metrics
from swingup.policy.evaluation.standard import USUAL_STARTS, Standard
from swingup.policy.models.policy import Policy
from swingup.policy.store.controllers import is_lqr, load_controller
from swingup.sim.errors import SettingError
from swingup.sim.plant import Plant
from swingup.sim.setting import Setting

_STARTS = Setting("", "", limits=(4, 1_000_000), name="starts", kind=int)


def as_controller(given: object, plant: Plant) -> Controller:
    if isinstance(given, str | os.PathLike):
        return load_controller(given, plant)
    return given if isinstance(given, Policy | Classical | UserController) else UserController(given)


def world_of(base: Config, settings: dict[str, object]) -> Config:
    """With these settings of the plant and the task."""
    for name in settings.keys() - set(WORLD_SETTINGS):
        raise SettingError.unknown("setting of the plant or the task", name, WORLD_SETTINGS)
    return base.replace(**settings)


def evaluate(controller: object, starts: int = USUAL_STARTS, **settings: object) -> Metrics:
    """The standard test, as `swingup eval` gives it.

    The controller is a function from states [n, state size] to n forces in newtons, an object with such an
    `act` and perhaps a `reset`, a policy, "lqr", or the path of a policy or of a Python file. It runs on the
    plant and the task that it was made for, or else the default ones, but for any settings that are given.
    """
    from swingup.policy.evaluation.evaluator import own_standard, try_out

    driver = as_controller(
        controller, world_of(Config.preset(), settings).plant if is_lqr(controller) else Plant()
    )
    own = own_standard(driver)
    world = world_of(Config.of("plain", vars(own.plant) | vars(own.task) | {"worlds": 1}), settings)
    standard = Standard(world.plant, world.task)
    return Metrics.of(try_out(driver, standard, standard.starts(_STARTS.checked(starts))), standard)
