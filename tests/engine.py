"""MuJoCo as an outside check of the physics, and random plants from all over the accepted range."""

import functools
import math

import mujoco
import numpy as np

from swingup.sim import Plant, step
from swingup.sim.errors import SettingError
from swingup.sim.physics import wrap
from swingup.sim.substeps import substeps

MODEL = """
<mujoco>
  <option timestep="{fine}" integrator="RK4" gravity="0 0 -{gravity}"><flag contact="disable"/></option>
  <worldbody>
    <body>
      <joint type="slide" axis="1 0 0" damping="{cart_friction}" {stops}/>
      <inertial pos="0 0 0" mass="{cart_mass}" diaginertia="1 1 1"/>
      {rods}
    </body>
  </worldbody>
</mujoco>
"""
ROD = """
<joint type="hinge" axis="0 1 0" damping="{hinge_friction}"/>
<inertial pos="0 0 {half}" mass="{mass}" diaginertia="{inertia} {inertia} {inertia}"/>
<body pos="0 0 {pole_length}">{carried}</body>
"""
TIP = '<inertial pos="0 0 0" mass="{tip_mass}" diaginertia="0 0 0"/>'
# As hard as the time step allows, and damped so that nothing bounces.
STOPS = 'range="-{limit} {limit}" solreflimit="{time} 100" solimplimit="0.9999 0.9999 0.001"'
SIZES = "cart_mass", "pole_length", "gravity", "max_force", "dt"
POLES = ["pole_mass"], ["pole_mass", "tip_mass"], ["tip_mass"]
_model = functools.lru_cache(1)(mujoco.MjModel.from_xml_string)


def mujoco_path(plant, start, forces, finer):
    """States [len(forces), state size], with so many of MuJoCo's steps in each time step."""
    fine = plant.dt / finer
    stops = STOPS.format(limit=plant.rail_limit, time=2 * fine) if plant.rail_limit else ""
    # MuJoCo refuses a moving body with no mass or no inertia at all.
    mass = plant.pole_mass or 1e-9
    rod = {"half": plant.pole_length / 2, "mass": mass, "inertia": mass * plant.pole_length**2 / 12}
    carried = TIP.format(**vars(plant))
    for _ in range(plant.poles):
        carried = ROD.format(**vars(plant), **rod, carried=carried)
    text = MODEL.format(**vars(plant), rods=f"<body>{carried}</body>", fine=fine, stops=stops)
    model = _model(text)
    data, path = mujoco.MjData(model), []
    # MuJoCo measures each angle from the rod below.
    for own, ours in ((data.qpos, start[::2]), (data.qvel, start[1::2])):
        own[:] = [ours[0], *np.diff(ours[1:], prepend=0)]
    for data.qfrc_applied[0] in forces:
        mujoco.mj_step(model, data, finer)
        rods = np.column_stack([wrap(data.qpos[1:].cumsum()), data.qvel[1:].cumsum()])
        path.append([data.qpos[0], data.qvel[0], *rods.ravel()])
    return np.array(path)


def stepped(plant, start, forces):
    """The same path, by our own `step`."""
    path = [np.array(start, float)]
    for force in forces:
        path.append(step(plant, path[-1][None], [force])[0])
    return np.array(path[1:])


def any_accepted_plant(rng, poles=1):
    """Each size, and each friction that it has, is uniform in its logarithm between its limits.

    Its pole is a rod, a rod with a tip mass, or a tip mass alone.
    """
    limits = {setting.name: setting.limits for setting in Plant.settings()}
    while True:
        ranges = {name: limits[name] for name in SIZES}
        ranges |= {name: (1e-6, 1e4) for name in ("cart_friction", "hinge_friction") if rng.random() < 0.6}
        ranges |= dict.fromkeys(POLES[rng.integers(len(POLES))], (1e-4, 1e4))
        values = {name: math.exp(rng.uniform(*np.log(ends))) for name, ends in ranges.items()}
        try:
            return Plant(**{"pole_mass": 0, "poles": poles} | values)
        except SettingError:
            continue


def swing_rate(plant):
    return math.sqrt((plant.gravity + plant.max_force / plant.mass) / plant.pole_length)


def any_start(plant, rng):
    """Spinning up to as fast as it would fall, or at 10 rad/s."""
    spins = max(2.5 * plant.swing_rate, 10) * rng.uniform(-1, 1, plant.poles)
    speed = min(plant.pole_length * plant.swing_rate, 5) * rng.uniform(-1, 1)
    place, angles = plant.rail_limit * rng.uniform(-1, 1), rng.uniform(-np.pi, np.pi, plant.poles)
    return np.array([place, speed, *np.column_stack([angles, spins]).ravel()])


def steps_of_a_swing(plant):
    """Any longer, and the pole's instability would magnify even rounding errors.

    A chain that whirls is chaotic at the pace of its whirling, however slowly it would swing.
    """
    rate = max(swing_rate(plant), 10 * (plant.poles > 1))
    return int(np.clip(3 / rate / plant.dt, 1, min(50, 2000 / substeps(plant))))


def error(start, ours, truth):
    """The worst part, each as a share of its greatest size along the way."""
    apart = ours - truth
    apart[:, 2::2] = wrap(apart[:, 2::2])
    return (np.abs(apart).max(0) / np.abs([start, *truth]).max(0)).max()
