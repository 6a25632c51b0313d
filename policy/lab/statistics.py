"""From samples of gradient estimates [samples, parameters] to the lab's figures."""

import math

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize

from swingup.policy.lab.findings import Directions, Errors
from swingup.policy.learn.fisher import Fisher
from swingup.sim.physics import Array

_RESAMPLES = 200
_SOLVER_STEPS = 40


def variance(samples: Tensor) -> float:
    return float((samples - samples.mean(0)).square().sum()) / (len(samples) - 1)


def resampled_noise(samples: Tensor, rng: np.random.Generator) -> Tensor:
    """Draws of what the samples' mean might be off by: the multiplier bootstrap."""
    count = len(samples)
    multipliers = torch.from_numpy(rng.standard_normal((_RESAMPLES, count))).to(samples.dtype)
    return multipliers @ (samples - samples.mean(0)) / math.sqrt(count * (count - 1))


def errors(
    estimates: Tensor, references: Tensor, reference_noise: Tensor, rng: np.random.Generator
) -> Errors:
    """The references are independent of the estimates, and their mean is the truth but for its noise."""
    reference, spread = references.mean(0), variance(estimates)
    gap = float((estimates.mean(0) - reference).norm())
    bias = math.sqrt(max(0, gap**2 - spread / len(estimates) - variance(references) / len(references)))
    # The gap is the bias plus noise, so their lengths differ by no more than the noise's.
    margin = float((resampled_noise(estimates, rng) - reference_noise).norm(dim=1).quantile(0.95))
    cosine = float((normalize(estimates, dim=1) @ normalize(reference, dim=0)).mean())
    return Errors(spread, bias, (max(0, min(bias, gap - margin)), gap + margin), cosine, spread + bias**2)


def variance_by_offset(estimates: Tensor, per_unit: Tensor, offsets: Array) -> Array:
    """The variance of estimates + offset · per_unit, which is a parabola."""
    plain, unit = variance(estimates), variance(per_unit)
    cross = variance(estimates + per_unit) - plain - unit
    return np.polyval([unit, cross, plain], offsets)


def cloud_axes(reference: Tensor, clouds: list[Tensor]) -> Tensor:
    """[2, parameters]: along the reference, and the direction across it in which the clouds spread most."""
    along = normalize(reference, dim=0)
    pooled = torch.cat([normalize(cloud - cloud.mean(0), dim=1) for cloud in clouds])
    pooled -= (pooled @ along)[:, None] * along
    across = pooled[0]  # a fixed start for the power iteration keeps the picture from flipping
    for _ in range(10):
        across = normalize((pooled @ across) @ pooled, dim=0)
    return torch.stack([along, across])


def directions(gradient: Tensor, fisher: Fisher) -> Directions:
    plain, natural = normalize(gradient, dim=0), normalize(fisher.solve(gradient, _SOLVER_STEPS), dim=0)
    plane = torch.stack([plain, normalize(natural - (natural @ plain) * plain, dim=0)])
    metric = (plane @ torch.stack([fisher.times(axis) for axis in plane]).T).double().numpy()
    sideways = math.acos(min(1, float(natural @ plain)))
    angles = np.concatenate([[0, sideways], sideways + np.linspace(0, 2 * np.pi, 721)])
    rays = np.stack([np.cos(angles), np.sin(angles)])
    steps = rays / np.sqrt((rays * (metric @ rays)).sum(0) / metric[0, 0])
    return Directions(math.degrees(sideways), steps[:, 0], steps[:, 1], np.ascontiguousarray(steps[:, 2:]))
