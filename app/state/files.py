"""All that the user saves from the window, and the dialog that asks where."""

import os
import queue
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from click import format_filename
from platformdirs import user_pictures_path

from swingup.app.compare.comparison import Comparison
from swingup.app.compare.folder import RUNS_FOLDER, save_plan
from swingup.app.compare.plan import Progress
from swingup.app.compare.report import write_report
from swingup.app.disk.picker import Picker, as_file_name
from swingup.app.disk.preferences import Preferences, is_storable
from swingup.app.evaluate import report as evaluation_report
from swingup.app.evaluate.evaluation import Findings
from swingup.app.jobs.worker import Priority, Worker
from swingup.app.plots.export import save_image, save_plot
from swingup.app.plots.plot import Plot
from swingup.app.state.notices import Notices
from swingup.app.state.runs import Run
from swingup.policy.export.files import export_policy, refuse_users_network
from swingup.policy.models.policy import Policy
from swingup.policy.store.policy_files import SUFFIX, save_policy
from swingup.policy.store.run_writer import save_run
from swingup.policy.store.storage import copy_folder
from swingup.sim.errors import SwingupError

if TYPE_CHECKING:
    from PIL.Image import Image


def _file_name(policy: Policy) -> str:
    return f"{policy.config.name}-seed{policy.config.run.seed}-iteration{policy.iteration}"


class FileState:
    def __init__(self, worker: Worker, notices: Notices, preferences: Preferences) -> None:
        self.picker: Picker | None = None
        self.wants_screenshot = False
        self.lesson_name = "my-lesson.toml"  # the last that a step was added to
        self._worker, self._notices, self._preferences = worker, notices, preferences
        self._slow_saves: queue.SimpleQueue[tuple[Path, Callable[[], None]]] = queue.SimpleQueue()
        self._saving = threading.Lock()

    @contextmanager
    def reporting(self, topic: str) -> Iterator[None]:
        """Show a command's error where the user is looking, and carry on."""
        try:
            self._notices.dismiss(topic)
            yield
        except SwingupError as error:
            if self.picker:
                self.picker.error = format_filename(str(error))
            else:
                self._notices.tell(str(error), topic)

    def pick(self, picker: Picker) -> None:
        self.picker, last = picker, self._preferences.folder
        self.browse(last if last and os.path.isdir(last) else Path())

    def close_picker(self) -> None:
        self.picker = None

    def browse(self, folder: Path) -> None:
        if self.picker:
            with self.reporting("file"):
                self.picker.enter(folder)

    def confirm(self, *, replace: bool = False) -> None:
        with self.reporting("file"):
            if (picker := self.picker) and (path := picker.confirm(replace=replace)):
                self._preferences.folder = path.parent if is_storable(path) else None
                picker.act(path, replace)
                self.picker = None

    def save_policy(self, policy: Policy) -> None:
        def save(path: Path, replace: bool) -> None:
            save_policy(policy, path, overwrite=replace)
            self._saved(path)

        self.pick(Picker("Save a policy", save, SUFFIX, as_file_name(_file_name(policy)) + SUFFIX))

    def export_policy(self, policy: Policy, name: str, suffix: str) -> None:
        def write(path: Path, replace: bool) -> None:
            export_policy(policy, name, path, overwrite=replace)

        with self.reporting("file"):
            refuse_users_network(policy.config)
            self.save_slowly("Export the policy", write, suffix, _file_name(policy))

    def save_run(self, run: Run) -> None:
        def save(folder: Path, _: bool) -> None:
            save_run(run.history, folder, run.name)
            self._saved(folder)

        self.pick(
            Picker("Save the run as a new folder", save, "", as_file_name(run.name or run.history.label))
        )

    def save_comparison(self, comparison: Comparison, metric: Progress) -> None:
        def write(folder: Path, _: bool) -> None:
            plan = comparison.plan.plotted_by(metric)
            copy_folder(comparison.folder / RUNS_FOLDER, folder / RUNS_FOLDER)
            save_plan(plan, folder)  # only now, so that half a copy never opens
            write_report(plan, comparison.summaries, folder)

        self.save_slowly("Save the comparison as a new folder", write, "", "comparison")

    def save_evaluation(self, findings: Findings) -> None:
        def write(folder: Path, _: bool) -> None:
            evaluation_report.write_report(findings, folder, overwrite=False)

        self.save_slowly("Save the evaluation as a new folder", write, "", "evaluation")

    def save_plot(self, plot: Plot, suffix: str) -> None:
        def write(path: Path, replace: bool) -> None:
            save_plot(plot, path, overwrite=replace)

        self.save_slowly("Save the plot", write, suffix, plot.title.partition(":")[0] or plot.y.label)

    def save_slowly(self, title: str, write: Callable[[Path, bool], None], suffix: str, name: str) -> None:
        """Ask where, and then write in the background."""

        def start(path: Path, replace: bool) -> None:
            self._in_background(path, lambda: write(path, replace))

        self.pick(Picker(title, start, suffix, as_file_name(name) + suffix))

    def ask_for_screenshot(self) -> None:
        self.wants_screenshot = True

    def save_screenshot(self, image: "Image") -> None:
        self.wants_screenshot, now = False, time.time()
        stamp = f"{time.strftime('%Y-%m-%d_%H%M%S', time.localtime(now))}_{int(now % 1 * 1000):03}"
        path = user_pictures_path() / f"swingup_{stamp}.png"
        self._in_background(path, lambda: save_image(image, path, overwrite=False))

    def finish(self) -> None:
        """Write all that is still waiting. The worker calls this, and so does closing the window."""
        with self._saving:
            while not self._slow_saves.empty():
                path, write = self._slow_saves.get()
                write()
                self._notices.tell(f"Saved {path}")

    def _in_background(self, path: Path, write: Callable[[], None]) -> None:
        self._slow_saves.put((path, write))
        self._worker.run(object(), self.finish, Priority.SAVING)

    def _saved(self, path: Path) -> None:
        self._preferences.remember(path)
        self._notices.tell(f"Saved {path}")
