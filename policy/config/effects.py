"""Whether a setting will be obeyed: one rule for flags, files, changes, sweeps and the window."""

from collections.abc import Iterable, Sequence

from swingup.policy.config import SETTINGS, Change, Config
from swingup.policy.config.schedules import worlds_at
from swingup.policy.config.stride import Stride

OVERRIDDEN = "will not hold"


def _why_not(config: Config, name: str) -> str:
    """Under these very values, with no regard to later changes."""
    learner, length = config.learner, config.batch_length
    if not config.uses(name):
        return f"has no effect unless {SETTINGS[name].condition}"
    counts_steps = config.uses("batch_steps") and learner.batch_steps
    match name:
        case "worlds" | "worlds_growth" | "most_worlds" if counts_steps:
            return "has no effect unless batch_steps is 0"
        case "most_worlds" if not learner.worlds_growth:
            return "has no effect unless worlds_growth is above 0"
        case "most_worlds" | "worlds_growth" if (
            learner.worlds_growth and learner.most_worlds <= learner.worlds
        ):
            return "has no effect unless most_worlds is above worlds"
        case "most_worlds" if (last := worlds_at(config, config.run.iterations - 1)) < config.grown_worlds:
            return f"has no effect, since the batch grows only to {last:,} worlds in this run"
        case "most_worlds" if learner.most_worlds > config.grown_worlds:
            return f"{OVERRIDDEN}: the limit on a batch stops it at {config.grown_worlds:,} worlds"
        case "width" | "activation" if not learner.depth and learner.network in ("mlp", "twins"):
            return "has no effect unless depth is above 0"
        case "width" if learner.network == "twins" and learner.width % 2:
            return f"{OVERRIDDEN}: twins come in pairs, so there are {learner.width + 1}"
        case "position_boost" | "boost_decay" if not config.task.position_weight:
            return "has no effect unless position_weight is above 0"
        case "action_time" if learner.action_time and config.stride == Stride():
            return "has no effect, since one time step is about as long"
        case "boost_decay" if learner.position_boost == 1:
            return "has no effect while position_boost is 1"
        case "initial_sigma" if learner.initial_sigma < learner.min_sigma:
            return f"{OVERRIDDEN}: min_sigma raises it to {learner.min_sigma:g} at the first step"
        case "initial_sigma" if learner.initial_sigma > learner.max_sigma:
            return f"{OVERRIDDEN}: max_sigma lowers it to {learner.max_sigma:g} at the first step"
        case "episode_steps" if learner.objective == "discounted" and learner.episode_steps < length:
            return f"{OVERRIDDEN}: a cart restarts only between batches, of {length:,} steps"
        case "clip_ratio" if learner.epochs == learner.minibatches == 1 and not learner.minibatch_size:
            return "has no effect unless epochs or minibatches is above 1"
        case "minibatches" if learner.minibatch_size:
            return "has no effect unless minibatch_size is 0"
        case "minibatches" if learner.minibatches > learner.worlds * length and not counts_steps:
            return f"{OVERRIDDEN}: a batch has only {learner.worlds * length:,} steps"
        case "anneal_clip" if not learner.anneal_over:
            return "has no effect unless anneal_over is above 0"
    return ""


def objection(config: Config, name: str, start: int = 0) -> str:
    """Why its value after `start` iterations will not be obeyed, to follow its name. Empty if it will."""
    later = (change for change in config.changes if start < change.iteration < config.run.iterations)
    is_changed = config.changes and config.changes[0].iteration <= start
    reason = _why_not(config.after(start) if is_changed else config, name)
    for change in later if reason else ():  # another setting's change may bring it into play
        if change.setting == name:
            break
        if not _why_not(config.after(change.iteration), name):
            return ""
    return reason


def objections(config: Config, names: Iterable[str], changes: Sequence[Change] = ()) -> list[str]:
    """A line for each of these settings and changes that the run will not obey."""
    lines = []
    for name in names:
        if config.value_after(0, name) != config[name]:
            lines.append(f"{name} has no effect, since it is changed at iteration 0")
        elif reason := objection(config, name):
            lines.append(f"{name} {reason}")
    ends = f"has no effect, since the run ends at iteration {config.run.iterations:,}"
    for index, (iteration, name, _) in enumerate(changes):
        warmups = (config.value_after(at, "discount_warmup") for at in (iteration - 1, iteration))
        if iteration >= config.run.iterations:
            reason = ends
        elif any(later[:2] == (iteration, name) for later in changes[index + 1 :]):
            reason = "has no effect, since it is changed again at once"
        elif name == "discount_warmup" and 0 < iteration >= max(warmups):
            reason = "has no effect, since the warm-up is over by then"
        else:
            reason = objection(config, name, iteration)
        if reason:
            lines.append(f"the change of {name} at iteration {iteration:,} {reason}")
    return lines + [f"fresh_at {at} {ends}" for at in config.fresh_at if at >= config.run.iterations]
