"""The Compare page's form, as far as it has been filled in."""

from dataclasses import dataclass, field

from swingup.app.compare.plan import MAX_RUNS, Plan, parse_sweep
from swingup.app.flags import flags_for, plugin_flags, preset_and_flags, sweep_flags
from swingup.policy.config import SETTINGS, WORLD_SETTINGS, Config
from swingup.policy.config.presets import PRESETS
from swingup.policy.runtime.shell import command_line
from swingup.sim.setting import as_text


@dataclass
class Form:
    presets: list[str] = field(default_factory=list)  # none means the Train page's own settings
    sweeps: list[list[tuple[str, str]]] = field(default_factory=lambda: [[]])  # of a name, and typed values
    seeds: int = 5
    iterations: int = 0  # 0 leaves each its own
    example: Config | None = None  # in place of the Train page's settings

    def toggle_preset(self, name: str) -> None:
        self.presets = [each for each in PRESETS if (each in self.presets) != (each == name)]

    def set_size(self, seeds: int, iterations: int) -> None:
        self.seeds, self.iterations = min(MAX_RUNS, max(1, seeds)), max(0, iterations)

    def drop_example(self) -> None:
        self.example = None

    def add_sweep(self) -> None:
        self.sweeps.append([])

    def vary(self, sweep: int, name: str, values: str | None) -> None:
        """With no values, it is varied no longer."""
        rows = dict(self.sweeps[sweep]) | {name: values}
        self.sweeps[sweep] = [(each, typed) for each, typed in rows.items() if typed is not None]

    def plan(self, draft: Config) -> Plan:
        draft = self.example or draft
        length = {"iterations": self.iterations} if self.iterations else {}
        if self.presets:
            own = draft.differences(Config.preset())
            shared = {name: own[name] for name in (*WORLD_SETTINGS, "seed") if name in own} | length
            chosen = {*draft.departures(), *length}
            for preset in self.presets:  # `triple` keeps its three rods, even if the Train page has `double`
                for name, value in PRESETS[preset].settings.items():
                    if name in own and own[name] != value and name not in chosen:
                        shared.pop(name, None)
            bases = [Config.preset(name, **shared) for name in self.presets]
            words = ["--presets", *self.presets, *flags_for(shared)]
        else:
            bases = [draft.replace(**length)]
            words = preset_and_flags(bases[0])
        sweeps = [parse_sweep(rows) for rows in self.sweeps if rows]
        words += [] if "--plugin" in words else plugin_flags()
        words += ["--seeds", str(self.seeds), *sweep_flags(sweeps)]
        return Plan.of(bases, sweeps, self.seeds, command_line(["swingup", "compare", *words]))


def homework() -> Form:
    """The worked example of docs/compare.md."""
    sweeps = [
        [
            ("batch_steps", "1000, 4000"),
            ("estimator", "reinforce, rewards-to-go"),
            ("normalise", "false, true"),
        ],
        [("estimator", "gae"), ("gae_lambda", "0, 0.95, 0.98, 0.99, 1")],
    ]
    return Form(
        [], sweeps, example=Config.preset("cartpole-v1", step_limit=200, batch_steps=1000, iterations=100)
    )


def usual_values(name: str, draft: Config) -> str:
    setting = SETTINGS[name]
    if setting.kind is bool:
        return "false, true"
    return ", ".join(map(as_text, setting.choices or sorted({draft[name], *(setting.slider or ())})))
