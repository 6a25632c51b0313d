"""The gradient lab in the window: the question on screen, and the job that answers it."""

import time
from collections.abc import Iterable
from typing import TYPE_CHECKING

from swingup.app.jobs import loading
from swingup.app.jobs.worker import Priority, Work, Worker, describe
from swingup.policy.config.registry import ESTIMATORS
from swingup.policy.lab.findings import Findings
from swingup.policy.lab.question import MAX_DISCOUNT, Setup, variants
from swingup.policy.models.policy import Policy
from swingup.sim.errors import SettingError

if TYPE_CHECKING:
    from swingup.policy.lab.experiment import Experiment

BATCHES = 400
EARLY_ITERATION = 2  # later, the true gradient is small beside the noise
FIRST_ESTIMATORS = "reinforce", "rewards-to-go", "baseline-value"
_FIRST_BATCHES = 3
_SHARE_SAMPLING = 0.85  # of the job's time; the rest goes to summing up


class Lab:
    def __init__(self, worker: Worker) -> None:
        self.setup: Setup | None = None
        self.findings: Findings | None = None  # the last, which stays up until newer ones come
        self.error = ""
        self.shares_scale = True
        self.estimators: tuple[str, ...] | None = FIRST_ESTIMATORS  # those in sight; None is all
        self._worker = worker
        self._policy: Policy | None = None
        self._asked: dict[str, object] = {}  # the user's own choices, which outlast a move on the timeline
        self._answered: tuple[Policy, Setup] | None = None
        self._experiment: Experiment | None = None  # only the job touches this

    @property
    def is_current(self) -> bool:
        """Whether the findings answer the question on screen."""
        return self._answered == (self._policy, self.setup)

    @property
    def asked(self) -> dict[str, object]:
        return self._asked

    def shown_of(self, names: Iterable[str]) -> list[str]:
        """A plugin's own estimators are never left out."""
        users = (name for name, entry in ESTIMATORS.items() if entry.path)
        wanted = {*(self.estimators or variants()), *users}
        return [name for name in names if name in wanted]

    def set_up(self, estimators: tuple[str, ...] | None, asked: dict[str, object]) -> None:
        self.estimators, self._asked, self._policy = estimators, asked, None
        self.findings = None

    def toggle_estimators(self) -> None:
        self.estimators = None if self.estimators else FIRST_ESTIMATORS
        self.shares_scale = bool(self.estimators)  # beside REINFORCE's, most of the other clouds are specks

    def follow(self, policy: Policy) -> None:
        if policy is self._policy:
            return
        self._policy = policy
        # Another policy may not allow the same question, and very long episodes allow only a small batch.
        harmless = {name: value for name, value in self._asked.items() if name in ("worlds", "gae_lambda")}
        questions: list[dict[str, object]] = [self._asked, harmless, {}, {"worlds": 2}]
        for asked in questions:
            try:
                self._ask(policy, asked)
                return
            except SettingError as error:
                self.setup, self.findings, self.error = None, None, str(error)

    def edit(self, name: str, value: object) -> None:
        """A bad value changes nothing."""
        if self._policy and self.setup:
            asked = self._asked | {name: value}
            if name == "objective":
                asked.pop("discount", None)  # it means something else under each
            elif (
                name == "discount"
                and isinstance(value, float)
                and self.setup.question.objective == "discounted"
            ):
                asked[name] = min(value, MAX_DISCOUNT)  # the slider runs on to 1
            self._ask(self._policy, asked)

    def toggle_scale(self) -> None:
        self.shares_scale = not self.shares_scale

    def close(self) -> None:
        self._policy = None
        self._worker.cancel(self)

    def _ask(self, policy: Policy, asked: dict[str, object]) -> None:
        self.setup = Setup.about(policy.settings, policy.iteration, **asked)
        self._asked, self.error = asked, ""
        self._worker.submit(self, self._work(policy, self.setup), Priority.TRAINING)

    def _work(self, policy: Policy, setup: Setup) -> Work:
        try:
            yield from loading.load_learner(policy.config)
            from swingup.policy.lab.experiment import Experiment

            experiment = self._experiment
            if not (experiment and experiment.serves(policy, setup)):
                experiment = self._experiment = Experiment(policy, setup, earlier=experiment)
            due, is_done = 0.0, False
            while not is_done:
                is_done = experiment.batches >= min(BATCHES, experiment.most_batches)
                if experiment.batches >= _FIRST_BATCHES and (is_done or time.monotonic() > due):
                    began = time.monotonic()
                    self.findings = experiment.findings(setup.question.reward_offset)
                    self._answered = policy, setup
                    due = began + max(0.1, (time.monotonic() - began) / (1 - _SHARE_SAMPLING))
                else:
                    experiment.sample()
                yield 0
        except Exception as error:
            self.findings, self.error = None, describe(error)
