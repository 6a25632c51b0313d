"""What the scene holds: track, swarm, trail, cart and arrows. The cart is sized by its pole."""

import math
from itertools import pairwise

import numpy as np

from swingup.app import palette
from swingup.app.cart.pose import Pose
from swingup.app.cart.simulation import SWARM_SECONDS, LiveSimulation
from swingup.app.disk.preferences import Preferences
from swingup.app.palette import Colour, faded
from swingup.app.scene.camera import Camera
from swingup.app.scene.shapes import Shapes
from swingup.sim.physics import Array
from swingup.sim.plant import ANGLES, Plant, X
from swingup.sim.task import FAIL_ANGLE, FAIL_DISTANCE

# In the length of the whole pole, with the hinge at height 0.
CART_HALF_WIDTH, CART_TOP, CART_BOTTOM = 0.25, 0.03, -0.13
WHEEL_RADIUS, RAIL_TOP, RAIL_BOTTOM = 0.06, -0.2, -0.23
FORCE_HEIGHT, PUSH_HEIGHT = -0.05, 0.12
TRAIL_SECONDS = 1.2
MARK_GAP = 48  # the least distance between labelled marks, in ImGui's units at a scale of 1


def compose(simulation: LiveSimulation, camera: Camera, preferences: Preferences, ui_scale: float) -> Shapes:
    shapes, pose = Shapes(), simulation.pose()
    x, size = float(pose.x), pose.length
    draw_track(shapes, camera, size, simulation.plant.rail_limit, ui_scale)
    if simulation.is_assisted:
        _target(shapes, simulation.user_input.target, size, 0.5 * ui_scale / camera.scale)
    if simulation.task.can_fail:
        _bounds(shapes, x, size, 0.5 * ui_scale / camera.scale)
    if preferences.show_swarm and simulation.has_swarm:
        _swarm(shapes, simulation.pose(slice(1, None)), simulation.swarm_ages)
    if preferences.show_trail:
        _trail(shapes, simulation, pose)
    draw_cart(shapes, x, size)
    draw_arrow(
        shapes, x, FORCE_HEIGHT, simulation.steady_force / simulation.plant.max_force, size, palette.FORCE
    )
    draw_arrow(shapes, x, PUSH_HEIGHT, simulation.push / simulation.plant.max_force, size, palette.PUSH)
    draw_rods(shapes, pose, simulation.plant)
    if spring := simulation.user_input.spring:
        _spring(shapes, pose.point(spring.along), spring.target, size)
    return shapes


def part_at(pose: Pose, point: tuple[float, float], margin: float) -> float | None:
    """What lies under a point: metres along the rods, 0 for the cart, or None."""
    size, nearest = pose.length, []
    is_level = RAIL_TOP * size < point[1] < CART_TOP * size + margin / 2
    if is_level and abs(point[0] - pose.x) < CART_HALF_WIDTH * size + margin / 2:
        return 0.0
    for rod, ((x, y), theta) in enumerate(zip(pose.joints, pose.thetas, strict=False)):
        right, up, sin, cos = point[0] - x, point[1] - y, math.sin(theta), math.cos(theta)
        along, across = right * sin + up * cos, abs(right * cos - up * sin)
        if 0 < along < pose.rod_length + margin and across < margin:
            held = min(along, pose.rod_length)
            nearest.append((math.hypot(across, along - held), float(rod * pose.rod_length + held)))
    return min(nearest)[1] if nearest else None


def _arrow_reach(share: float) -> float:
    """Where an arrow for a share of the force limit ends, in pole lengths from the hinge."""
    return math.copysign(CART_HALF_WIDTH + 0.02 + 0.6 * min(abs(share), 2), share)


def draw_track(shapes: Shapes, camera: Camera, size: float, rail_limit: float, ui_scale: float) -> None:
    hair, tall = 0.5 * ui_scale / camera.scale, camera.box.height / camera.scale / 2 + camera.y
    left, right = camera.x - 1.1 * camera.half_width, camera.x + 1.1 * camera.half_width
    top, bottom = RAIL_TOP * size, RAIL_BOTTOM * size
    marks = np.array(camera.marks(MARK_GAP * ui_scale))
    minor = np.linspace(marks[0], marks[-1], 5 * (len(marks) - 1) + 1)
    shapes.bar((marks, -tall), (marks, tall), faded(palette.GHOST, 0.06), half_width=hair)
    shapes.bar((minor, bottom), (minor, bottom - 8 * hair), palette.RAIL, half_width=hair)
    shapes.bar((marks, bottom), (marks, bottom - 18 * hair), palette.MUTED, half_width=1.6 * hair)
    dashes = np.arange(top, tall, 24 * hair)
    shapes.bar((0 * dashes, dashes), (0, dashes + 12 * hair), faded(palette.TEXT, 0.25), half_width=hair)
    middle = (top + bottom) / 2
    if rail_limit:
        # The limit is for the cart's middle, so each stop stands half a cart further out.
        sides, face = np.array([-1.0, 1]), rail_limit + CART_HALF_WIDTH * size
        posts, pads = (face + 0.075 * size) * sides, (face + 0.02 * size) * sides
        shapes.bar((posts, bottom), (posts, 0.05 * size), palette.STEEL, half_width=0.035 * size, gloss=0.2)
        shapes.bar((pads, -0.1 * size), (pads, 0), palette.ERROR, rounding=0.02 * size)
        left, right = np.clip([left, right], *posts)
    shapes.bar((left, middle), (right, middle), palette.RAIL, half_width=top - middle, gloss=0.35)
    shapes.bar((0, bottom - 20 * hair), (0, bottom), palette.TEXT, half_width=12 * hair, end_half_width=0)


def _target(shapes: Shapes, x: float, size: float, hair: float) -> None:
    shapes.bar((x, RAIL_TOP * size), (x, size), faded(palette.PUSH, 0.6), half_width=1.5 * hair)
    shapes.bar((x, 1.1 * size), (x, 1.02 * size), palette.PUSH, half_width=0.045 * size, end_half_width=0)


def _bounds(shapes: Shapes, x: float, size: float, hair: float) -> None:
    """Where balancing fails: two posts on the track, and a wedge above the hinge."""
    sides, colour = np.array([-1.0, 1]), faded(palette.ERROR, 0.5)
    shapes.bar(
        (FAIL_DISTANCE * sides, RAIL_TOP * size),
        (FAIL_DISTANCE * sides, 0.3 * size),
        colour,
        half_width=3 * hair,
    )
    tips = x + 1.1 * size * math.sin(FAIL_ANGLE) * sides, 1.1 * size * math.cos(FAIL_ANGLE)
    shapes.bar((x + 0 * sides, 0), tips, colour, half_width=hair)


def _swarm(shapes: Shapes, carts: Pose, ages: Array) -> None:
    presence = np.clip(np.minimum(ages, SWARM_SECONDS - ages) / 0.5, 0, 1)
    x, size, joints = carts.x, carts.length, carts.joints
    level = size * (CART_TOP + CART_BOTTOM) / 2
    ends = (x - 0.12 * size, level), (x + 0.12 * size, level)
    shapes.bar(*ends, palette.GHOST, half_width=0.03 * size, rounding=0.025 * size, opacity=0.08 * presence)
    for rod in pairwise(joints):
        shapes.bar(*rod, palette.GHOST, rounding=0.011 * size, opacity=0.24 * presence)
    shapes.bar(joints[-1], joints[-1], palette.GHOST, rounding=0.02 * size, opacity=0.3 * presence)


def _trail(shapes: Shapes, simulation: LiveSimulation, pose: Pose) -> None:
    size, (times, states) = pose.length, simulation.path(TRAIL_SECONDS)
    states[X, -1], states[ANGLES, -1] = pose.x, pose.thetas
    # Between steps the tip moves on an arc, not a chord.
    fine = np.linspace(times[0], times[-1], 120 * len(pose.thetas))
    thetas = np.array([np.interp(fine, times, rod) for rod in np.unwrap(states[ANGLES])])
    tip_x, tip_y = Pose(np.interp(fine, times, states[X]), thetas, pose.rod_length).joints[-1]
    fresh = np.clip(1 - (simulation.time - fine[1:]) / TRAIL_SECONDS, 0, 1)
    ends = (tip_x[:-1], tip_y[:-1]), (tip_x[1:], tip_y[1:])
    colour = palette.RODS[len(thetas) - 1]
    shapes.bar(*ends, colour, half_width=size * (0.003 + 0.011 * fresh), opacity=0.6 * fresh**1.5)


def draw_cart(shapes: Shapes, x: float, size: float) -> None:
    level, corner = size * (CART_TOP + CART_BOTTOM) / 2, 0.035 * size
    reach, half_height = CART_HALF_WIDTH * size - corner, size * (CART_TOP - CART_BOTTOM) / 2 - corner
    ends = (x - reach, level), (x + reach, level)
    shapes.bar(
        *ends, faded(palette.CART, 0.3), half_width=half_height, rounding=0.06 * size, blur=0.25 * size
    )
    shapes.bar(*ends, palette.CART, half_width=half_height, rounding=corner, gloss=0.2)
    radius, axle = WHEEL_RADIUS * size, (RAIL_TOP + WHEEL_RADIUS) * size
    hubs = x + size * np.array([-0.15, 0.15])
    shapes.disc((hubs, axle), radius, palette.STEEL)
    shapes.disc((hubs, axle), 0.8 * radius, palette.TYRE)
    turns = -x / radius + np.arange(6) * 2 * np.pi / 3  # the wheels roll without slipping
    centres = hubs.repeat(3)
    rims = centres + 0.8 * radius * np.cos(turns), axle + 0.8 * radius * np.sin(turns)
    shapes.bar((centres, axle), rims, palette.MUTED, rounding=0.09 * radius)
    shapes.disc((hubs, axle), 0.24 * radius, palette.STEEL)


def draw_rods(shapes: Shapes, pose: Pose, plant: Plant) -> None:
    size, joints = pose.length, pose.joints
    for index, (hinge, end) in enumerate(pairwise(joints)):
        shapes.bar(hinge, end, faded(palette.SHADOW, 0.5), rounding=0.035 * size, blur=0.05 * size)
        shapes.bar(hinge, end, palette.RODS[index], rounding=0.024 * size, gloss=0.22)
        radius = (0.034 if index else 0.046) * size
        shapes.disc(hinge, radius, palette.STEEL, gloss=0.2)
        shapes.disc(hinge, 0.39 * radius, palette.TYRE)
    if plant.tip_mass:
        share = plant.tip_mass / (plant.tip_mass + plant.pole_mass)
        shapes.disc(joints[-1], (0.035 + 0.045 * share) * size, palette.RODS[plant.poles - 1], gloss=0.22)


def draw_arrow(shapes: Shapes, x: float, height: float, share: float, size: float, colour: Colour) -> None:
    if abs(share) < 0.01:
        return
    tail, point = (x + size * _arrow_reach(part) for part in (math.copysign(0, share), share))
    head = min(0.11 * size, abs(point - tail))
    neck, y = point - math.copysign(head, share), height * size
    shapes.bar((tail, y), (neck, y), colour, half_width=0.17 * head, rounding=0.01 * head)
    shapes.bar((neck, y), (point, y), colour, half_width=0.52 * head, end_half_width=0)


def _spring(shapes: Shapes, anchor: tuple[float, float], target: tuple[float, float], size: float) -> None:
    start, span = complex(*anchor), complex(*target) - complex(*anchor)
    sideways = 0.035j * size * span / max(abs(span), 1e-9) * np.array([0, 0, *[1, -1] * 6, 0, 0])
    coil = start + span * np.linspace(0, 1, len(sideways)) + sideways
    shapes.bar(
        (coil.real[:-1], coil.imag[:-1]), (coil.real[1:], coil.imag[1:]), palette.PUSH, rounding=0.006 * size
    )
    shapes.disc(anchor, 0.025 * size, palette.PUSH)
    shapes.disc(target, 0.025 * size, palette.PUSH)
