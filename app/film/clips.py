"""Frames as a file: MP4, GIF or PNG."""

import io
from collections.abc import Callable, Iterator
from itertools import chain, starmap
from pathlib import Path
from typing import TypeAlias

from PIL import Image

from swingup.policy.store.storage import refuse_unwritable, write_atomically
from swingup.sim.errors import SettingError, extra

Writer: TypeAlias = Callable[[Iterator[Image.Image], int, io.BytesIO], None]
_MOST_GIF_PIXELS = 1_000_000_000  # Pillow holds every frame


def _png(frames: Iterator[Image.Image], fps: int, file: io.BytesIO) -> None:
    (last,) = frames
    last.save(file, "PNG")


def _gif(frames: Iterator[Image.Image], fps: int, file: io.BytesIO) -> None:
    """One palette throughout, so that what stands still neither flickers nor takes room."""
    first = next(frames).quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=2)
    rest = (frame.quantize(palette=first, dither=Image.Dither.NONE) for frame in frames)

    def timed(index: int, frame: Image.Image) -> Image.Image:
        """A GIF counts in hundredths of a second, so its frames differ a little in order to keep time."""
        frame.info["duration"] = 10 * (round(100 * (index + 1) / fps) - round(100 * index / fps))
        return frame

    timed(0, first).save(file, "GIF", save_all=True, append_images=starmap(timed, enumerate(rest, 1)), loop=0)


def _mp4(frames: Iterator[Image.Image], fps: int, file: io.BytesIO) -> None:
    import av

    first = next(frames)
    with av.open(file, "w", format="mp4") as container:
        stream = container.add_stream("h264", fps, {"crf": "20"})
        (stream.width, stream.height), stream.pix_fmt = first.size, "yuv420p"
        for frame in chain([first], frames):
            container.mux(stream.encode(av.VideoFrame.from_image(frame)))
        container.mux(stream.encode(None))


def writer_for(path: Path, size: tuple[int, int], count: int) -> Writer:
    """Refuses now what could only fail after all the drawing."""
    writers: dict[str, Writer] = {".mp4": _mp4, ".gif": _gif, ".png": _png}
    if not (writer := writers.get(path.suffix.lower())):
        raise SettingError(f"{path} must end in {' or '.join(writers)}")
    if writer is _mp4:
        with extra("video", "an MP4"):
            import av  # noqa: F401
        if size[0] % 2 or size[1] % 2:
            raise SettingError("an MP4's width and height must be even")
    if writer is _gif and size[0] * size[1] * count > _MOST_GIF_PIXELS:
        raise SettingError("that is too large for a GIF; make it shorter or smaller, or an MP4")
    return writer


def save(write: Writer, frames: Iterator[Image.Image], fps: int, path: Path, *, overwrite: bool) -> None:
    refuse_unwritable(path.parent)
    content = io.BytesIO()
    write(frames, fps, content)
    write_atomically(path, content.getvalue(), overwrite=overwrite)
