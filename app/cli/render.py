"""`swingup render`."""

import re
from pathlib import Path

import click

from swingup.app.cli.options import CONTEXT, plugin_option, refuse_without_force
from swingup.app.cli.paths import SOURCE, TARGET
from swingup.policy.runtime.shell import command_line
from swingup.sim.errors import SettingError
from swingup.sim.setting import Setting

_SECONDS = Setting("", "", limits=(0.02, 600), name="seconds", kind=float)


@click.command(context_settings=CONTEXT, short_help="Draw a policy or a run as a video or a picture.")
@click.argument("file", type=SOURCE)
@click.option("--out", type=TARGET, required=True, metavar="CLIP", help="An .mp4, a .gif or a .png.")
@click.option("--time-lapse", is_flag=True, help="For a run: one attempt after another, as it learns.")
@click.option(
    "--seconds", metavar="X", help="How long: 8, or 18 for a time lapse. A .png shows this moment: 1.2."
)
@click.option("--size", default="960x400", metavar="WxH", help="In pixels; 960x400 if not given.")
@click.option(
    "--fps", type=click.IntRange(1, 50), default=25, metavar="N", help="Frames a second; 25 if not given."
)
@click.option("--swarm/--no-swarm", default=True, help="The faint carts from other starts.")
@click.option("--light", is_flag=True, help="The light theme.")
@click.option("--force", is_flag=True, help="Replace CLIP if it exists.")
@plugin_option
def render(
    file: Path,
    out: Path,
    time_lapse: bool,
    seconds: str | None,
    size: str,
    fps: int,
    swarm: bool,
    light: bool,
    force: bool,
) -> int:
    """Draw the window's scene for the policy or run FILE, with no display."""
    from swingup.app.film import clips, script

    if file.suffix.lower() == ".py":
        hint = command_line(["swingup", str(file)])
        raise SettingError(f"render takes a policy or a run. To watch a controller, run: {hint}")
    sides = re.fullmatch(r"(\d{3,4})[x×](\d{3,4})", size.strip().lower())
    width, height = map(int, sides.groups()) if sides else (0, 0)
    if not (320 <= width <= 3840 and 180 <= height <= 2160):
        raise SettingError(f"size must be from 320x180 to 3840x2160, not {size!r}")
    is_still = out.suffix.lower() == ".png"
    length = _SECONDS.checked(seconds or (18 if time_lapse else 1.2 if is_still else 8))
    write = clips.writer_for(out, (width, height), round(length * fps))
    if not force:
        refuse_without_force(out)
    scenes = script.scenes_of(file, length, is_time_lapse=time_lapse)
    from swingup.app.film.offscreen import frames

    pictures = frames(scenes, (width, height), fps, has_swarm=swarm, is_light=light, is_still=is_still)
    clips.save(write, pictures, fps, out, overwrite=force)
    click.echo(f"Saved {out}")
    return 0
