"""The window's runs: the one in training, those before it, and the settings for the next."""

from swingup.app.jobs import Priority, Work, Worker
from swingup.app.training import Phase, Training
from swingup.policy.config import SETTINGS, Config
from swingup.policy.history import History


def _applies_live(config: Config, name: str) -> bool:
    return SETTINGS[name].live and config.uses(name)


class Runs:
    def __init__(self, worker: Worker, config: Config) -> None:
        self.all: list[Training] = []
        self.draft = config  # what the panel shows, and what the next run starts from
        self.paced = True
        self._worker = worker

    @property
    def current(self) -> Training | None:
        return self.all[-1] if self.all else None

    @property
    def live(self) -> Training | None:
        """The current run, if it can still train."""
        return self.current if self.current and self.current.phase is not Phase.STOPPED else None

    @property
    def histories(self) -> list[History]:
        return [run.history for run in self.all]

    def title(self, run: Training) -> str:
        config = run.history.config
        return f"{self.all.index(run) + 1}. {config.name}, seed {config.run.seed}"

    def restart(self, *, paused: bool = False) -> Training:
        """Begin a run from the draft. The one before stays in the list, and is kept on disk."""
        training = Training(self.draft, paced=self.paced, paused=paused)
        self._worker.submit("training", training.work(), Priority.TRAINING)
        if self.current and self.current.history.checkpoints:
            self.keep(self.current)
        elif self.current:
            self.all.pop()  # it never began
        self.all.append(training)
        return training

    def keep(self, training: Training) -> None:
        def work() -> Work:
            training.keep()
            yield 0

        self._worker.submit(("keep", training), work(), Priority.SAVING)

    def set_paced(self, paced: bool) -> None:
        self.paced = paced
        if self.current:
            self.current.paced = paced

    def edit(self, name: str, value: object) -> None:
        """Change the draft and, if the setting is live, the run too. A bad value changes neither."""
        draft = self.draft.replace(**{name: value})
        if draft[name] == self.draft[name]:
            return
        if self.live and _applies_live(self.live.history.config, name):
            history = self.live.history
            history.config.changed_at(history.iteration, **{name: value})  # refuses here, not in the worker
            self.live.change(**{name: value})
        # The user's value takes the place of any that a settings file had scheduled.
        self.draft = draft.with_changes(change for change in draft.changes if change.setting != name)

    def awaits_restart(self, name: str) -> bool:
        """Whether the draft holds a value that the current run cannot take up."""
        if self.current is None:
            return False
        config = self.current.history.config
        return (
            config is not self.draft and self.draft[name] != config[name] and not _applies_live(config, name)
        )
