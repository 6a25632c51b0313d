"""A comparison as a job: the same under the window and the command line."""

import math
import time
from contextlib import closing
from pathlib import Path

from swingup.app.compare.folder import run_folder
from swingup.app.compare.member import Member, Result, perform, stored_result
from swingup.app.compare.plan import Plan
from swingup.app.compare.pool import Died, Pool
from swingup.app.compare.summary import Summary
from swingup.app.jobs import loading
from swingup.app.jobs.worker import POLL_SECONDS, Work
from swingup.policy.config import Config
from swingup.policy.evaluation.metrics import lesser_success
from swingup.policy.plugins import LOADED
from swingup.policy.runtime.parallel import CORES

_SUMMING_SECONDS = 0.25


class Comparison:
    """Other threads read `summaries`, which is replaced whole."""

    def __init__(self, plan: Plan, folder: Path) -> None:
        self.plan, self.folder = plan, folder
        self._results = [[Result({})] * plan.seeds for _ in plan.groups]
        self.summaries = (Summary.of(self._results[0]),) * len(plan.groups)
        self._stale: set[int] = set()
        self._summed_at, self._criterion = 0.0, "success"

    @property
    def ended(self) -> int:
        return sum(result.has_ended for summary in self.summaries for result in summary.results)

    def folder_of(self, group: int, repeat: int) -> Path:
        return run_folder(self.folder, self.plan, group, repeat)

    def read(self) -> Work:
        """Take in what the folder holds."""
        for run in self.plan.runs:
            if self.folder_of(*run).exists():
                self._note(*run, stored_result(*self._task(*run)))
                self._sum_up(_SUMMING_SECONDS)
                yield 0
        self._sum_up()

    def train(self, cores: int | None = None, *, is_polite: bool) -> Work:
        """Every run that has not finished, from where it got to. One that failed is tried again."""
        runs = [
            (group, repeat)
            for group, repeat in self.plan.runs
            if not self._results[group][repeat].is_finished
        ]
        for group, repeat in runs:
            self._note(group, repeat, self._results[group][repeat]._replace(error=""))
        if runs:
            yield from loading.load_simulator()
        tasks = ((run, Member(*self._task(*run), tuple(LOADED))) for run in runs)
        try:
            with closing(
                Pool(perform.__module__, tasks, len(runs), cores or CORES, is_polite=is_polite)
            ) as pool:
                while pool.is_working:
                    for (group, repeat), result in pool.reports():
                        if isinstance(result, Died):
                            error = "its process was killed, perhaps for want of memory"
                            result = self._results[group][repeat]._replace(error=error)
                        self._note(group, repeat, result)
                    self._sum_up(_SUMMING_SECONDS)
                    yield POLL_SECONDS / 4
        finally:
            self._sum_up()

    def _task(self, group: int, repeat: int) -> tuple[Config, Path]:
        return self.plan.config_of(group, repeat), self.folder_of(group, repeat)

    def _note(self, group: int, repeat: int, result: Result) -> None:
        self._results[group][repeat] = result
        self._stale.add(group)
        if result.columns and math.isnan(result.columns["success"][0]):
            self._criterion = lesser_success(self.plan.task)  # all are judged as the oldest were

    def _sum_up(self, patience: float = 0) -> None:
        if self._stale and time.monotonic() >= self._summed_at + patience:
            self.summaries = tuple(
                Summary.of(results, self._criterion)
                if group in self._stale or summary.criterion != self._criterion
                else summary
                for group, (results, summary) in enumerate(zip(self._results, self.summaries, strict=True))
            )
            self._stale, self._summed_at = set(), time.monotonic()
