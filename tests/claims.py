"""What each step of each lesson claims, as a check of what that step shows under any seed.

To count the seeds on which each holds: python tests/claims.py SEEDS [FIRST]
"""

import dataclasses
import functools
import sys

import numpy as np
from helpers import findings_of, trained_run

from swingup.app.cart.round import Round
from swingup.app.lessons.files import find_lesson
from swingup.app.names import NUDGE
from swingup.app.plots.curves import foresight
from swingup.app.state.pages.slow_motion import SlowMotion
from swingup.policy.evaluation.evaluator import curve_metrics
from swingup.policy.explain.climbing import map_cells, surveys
from swingup.policy.explain.landscape import cell_centres, is_on_map
from swingup.policy.explain.recording import record_update
from swingup.policy.explain.update_record import ADVANTAGE, REWARDS_TO_GO, WHOLE_RETURN, Moment
from swingup.sim.plant import THETA

CLAIMS = {}
lesson = functools.cache(find_lesson)
history_of = functools.cache(trained_run)


def claim(name, *numbers):
    def add(check):
        CLAIMS.update({(name, number): check for number in numbers})
        return check

    return add


def holds(name, number, seed):
    return bool(CLAIMS[name, number](Shown(name, number, seed)))


@functools.cache
def _survey(point, ascent):
    return list(surveys(point, ascent))[-1]


@functools.cache
def terrain():
    """The highest point of the map, and its return."""
    returns = np.reshape(list(map_cells((24, 30), 128)), (24, 30))
    (across, up), (row, column) = (
        cell_centres(returns.shape),
        np.unravel_index(returns.argmax(), returns.shape),
    )
    return np.array([across[column], up[row]]), returns.max()


@dataclasses.dataclass
class Shown:
    name: str
    number: int
    seed: int

    @property
    def slide(self):
        return lesson(self.name).slides[self.number - 1]

    def earlier(self, steps=1):
        return dataclasses.replace(self, number=self.number - steps)

    @property
    def histories(self):
        return [history_of(config.replace(seed=self.seed, pace=25)) for config in self.slide.configs]

    @property
    def last(self):
        return self.histories[0].checkpoints[-1]

    @property
    def policy(self):
        return self.slide.loaded[1] if self.slide.loaded else self.last.policy

    @functools.cached_property
    def record(self):
        return record_update(self.histories[0])

    @property
    def pulls(self):
        slow_motion = SlowMotion(None)
        slow_motion.set_up(NUDGE, "", self.slide.step.action and Moment(*self.slide.step.action))
        return self.record.pulls_at(slow_motion.moment_in(self.record))

    @property
    def survey(self):
        return _survey(self.slide.point, dataclasses.replace(self.slide.ascent, seed=self.seed))

    @functools.cached_property
    def round(self):
        """With no key held."""
        played = Round(self.policy)
        while not played.is_over:
            played.advance(1, 1)
        return played


def distance_to_top(gains):
    return np.linalg.norm(gains - terrain()[0])


def spread(survey):
    return np.sqrt(survey.cloud.var(1).sum())


def is_centred(survey):
    """Within the noise of the cloud's own mean, and a tenth for that of the true gradient."""
    error, truth = survey.cloud.mean(1) - survey.slope.gradient, np.linalg.norm(survey.slope.gradient)
    return np.linalg.norm(error) < 3 * spread(survey) / np.sqrt(survey.cloud.shape[1]) + 0.1 * truth


def has_same_carts(one, other):
    return np.array_equal(one.record.batch.states, other.record.batch.states)


@claim("goal", 1)
def _it_has_learned(shown):
    return curve_metrics(shown.policy).success == 1


@claim("goal", 2)
def _it_only_flails(shown):
    return (
        shown.policy.plant.dt == 1 / 50 and shown.policy.iteration == 0 and shown.last.metrics.upright < 0.1
    )


@claim("goal", 3, 4)
def _the_pole_comes_up(shown):
    return shown.last.metrics.upright > 0.95 and shown.policy.iteration == 40


@claim("return", 1)
def _hanging_earns_minus_ten_and_the_rival_stays_low(shown):
    yours, rivals = np.diff(shown.round.you.totals), np.diff(shown.round.rival.totals)
    return np.allclose(yours, -10, atol=0.2) and rivals.mean() < -6


@claim("return", 2)
def _the_rival_loses_only_until_it_is_up(shown):
    totals = shown.round.rival.totals
    return len(totals) == 501 and totals[-1] > 1.02 * totals[150] > -1000


@claim("return", 3)
def _the_return_goes_up(shown):
    returns = shown.histories[0].columns["reward"]
    return returns[-1] > returns[0] / 4


@claim("update", 1)
def _noise_sets_them_apart(shown):
    record = shown.record
    noise, means = (each[record.batch.alive].std() for each in (record.actions - record.means, record.means))
    is_within = np.degrees(np.abs(record.batch.states[THETA])).max() <= 12
    return len(record.ranking) == 32 and record.before.iteration == 0 and is_within and noise > 5 * means


@claim("update", 2)
def _some_last_twice_as_long(shown):
    batch = shown.record.batch
    return np.array_equal(batch.returns, batch.lengths) and batch.returns.max() > 2 * batch.returns.min()


@claim("update", 3)
def _green_was_followed_by_more_than_usual(shown):
    returns, credit = shown.record.batch.returns, shown.record.credits[shown.record.used]
    return np.allclose(credit[0], returns - (returns.sum() - returns) / (len(returns) - 1), atol=1e-4)


@claim("update", 4)
def _the_bell_slides_with_the_pull(shown):
    before, after = (each[0][shown.record.telling_moment] for each in shown.record.outputs)
    return (after - before) * shown.pulls.net > 0


@claim("update", 5)
def _it_lasts_longer(shown):
    before, after = shown.record.retried
    return after.returns.mean() > before.returns.mean()


@claim("rewards-to-go", 1)
def _each_row_is_one_colour(shown):
    record = shown.record
    return (
        record.used == WHOLE_RETURN
        and (record.credits[record.used] == record.batch.returns)[record.batch.alive].all()
    )


@claim("rewards-to-go", 2)
def _each_row_fades(shown):
    record = shown.record
    fades = (np.diff(record.credits[record.used], axis=0) < 0)[record.batch.alive[:-1]].all()
    return record.used == REWARDS_TO_GO and fades and has_same_carts(shown, shown.earlier())


@claim("baseline", 4)
@claim("rewards-to-go", 3)
def _the_same_aim_and_a_tighter_cloud(shown):
    rows = findings_of(24, shown.policy, shown.slide.step.estimators, **shown.slide.step.lab).rows
    first, second = (rows[name].errors for name in shown.slide.step.estimators)
    return (
        second.variance < first.variance / 1.5 and max(first.bias_interval[0], second.bias_interval[0]) < 0.1
    )


@claim("rewards-to-go", 4)
def _it_learns_sooner(shown):
    whole, later = (history.columns["reward"].mean() for history in shown.histories)
    return later > whole and shown.slide.configs[0].learner.worlds == 4


@claim("baseline", 1)
def _every_arrow_points_up(shown):
    return shown.record.credits[shown.record.used][shown.record.batch.alive].min() > 0


@claim("baseline", 2)
def _the_worse_carts_are_blamed(shown):
    record = shown.record
    first = record.credits[record.used][0, record.ranking]
    return record.used == ADVANTAGE and first[0] < 0 < first[-1] and has_same_carts(shown, shown.earlier())


@claim("baseline", 3)
def _some_point_up_and_some_down(shown):
    is_same = np.array_equal(shown.pulls.actions, shown.earlier(2).pulls.actions)
    return is_same and shown.pulls.credits.min() < 0 < shown.pulls.credits.max()


@claim("discount", 1)
def _three_seconds_are_enough(shown):
    return round(foresight(shown.policy.config), 3) == 3 and shown.last.metrics.upright > 0.95


@claim("discount", 2)
def _it_runs_off(shown):
    metrics = shown.last.metrics
    return (
        round(foresight(shown.policy.config), 3) == 0.1
        and metrics.position_cost > 500
        and metrics.success < 0.5
    )


@claim("discount", 3)
def _the_far_sighted_one_earns_far_more(shown):
    far, near = (history.checkpoints[-1].metrics for history in shown.histories)
    return far.reward > near.reward / 3 and far.position_cost < 20


@claim("step-size", 1)
def _the_dark_corner_falls(shown):
    corner = _survey((0.0, 0.0), shown.slide.ascent).slope.expected_return
    return corner < shown.survey.slope.expected_return / 2 < terrain()[1] / 2


@claim("step-size", 2)
def _the_dots_centre_on_an_arrow_that_misses_the_top(shown):
    gradient, to_top = shown.survey.slope.gradient, terrain()[0] - shown.slide.point
    cosine = gradient @ to_top / np.linalg.norm(gradient) / np.linalg.norm(to_top)
    return is_centred(shown.survey) and 0 < cosine < 0.95


@claim("step-size", 3)
def _less_than_half_way(shown):
    start, *_, end = shown.survey.plain.gains.T
    return distance_to_top(start) / 2 < distance_to_top(end) < distance_to_top(start)


@claim("step-size", 4)
def _it_reaches_the_top_in_shortening_steps(shown):
    gains, returns = shown.survey.plain
    lengths = np.linalg.norm(np.diff(gains), axis=0)
    return returns[-1] > terrain()[1] - 0.5 and lengths[-5:].mean() < lengths[0] / 2


@claim("step-size", 5)
def _it_leaps_across_and_is_flung_off(shown):
    gains = shown.survey.plain.gains
    return gains[1, 1] < terrain()[0][1] < gains[1, 0] and not is_on_map(gains[:, -1]) and gains.shape[1] > 2


@claim("step-size", 6)
def _huge_steps_never_settle(shown):
    usual, huge = (history.columns["upright"][-10:] for history in shown.histories)
    return len(shown.policy.parameters) > 100 and huge.min() < 0.5 < usual.min()


@claim("natural-gradient", 1)
def _it_reaches_the_ridge_and_is_still_far(shown):
    across, up = shown.survey.plain.gains[:, -1] - terrain()[0]
    return across > 15 and abs(up) < 3


@claim("natural-gradient", 2)
def _the_spin_matters_more(shown):
    wide, tall = np.ptp(shown.survey.slope.ellipse(shown.slide.ascent.kl_radius), axis=1)
    return wide > 3 * tall


@claim("natural-gradient", 3)
def _it_gets_much_nearer(shown):
    return (
        distance_to_top(shown.survey.natural.gains[:, -1])
        < distance_to_top(shown.survey.plain.gains[:, -1]) / 2
    )


@claim("natural-gradient", 4)
def _only_the_plain_step_leaps(shown):
    survey, ridge = shown.survey, terrain()[0][1]
    step = np.diff(survey.natural.gains)[:, 0]
    kl = step @ survey.slope.fisher @ step / 2
    return survey.plain.gains[1, 1] > 2 * ridge and 0.6 < kl / survey.ascent.kl_radius < 1.6


if __name__ == "__main__":
    first = int(sys.argv[2]) if sys.argv[2:] else 0
    seeds = range(first, first + int(sys.argv[1]))
    for name, number in CLAIMS:
        failed = [seed for seed in seeds if not holds(name, number, seed)]
        print(f"{name} {number}: {len(seeds) - len(failed)} of {len(seeds)}", *failed and ["; not", *failed])
