"""Where the user is in a lesson, and the words for a step that is being saved."""

from dataclasses import dataclass

from swingup.app.lessons.lesson import Lesson, Slide, Table
from swingup.app.state.runs import Run


@dataclass
class LessonState:
    lesson: Lesson
    suspended: Run | None  # the user's own run, if it was training
    index: int = 0
    is_trained: bool = False  # whether the step's runs have all ended
    awaited: int | None = None  # the iteration that goes on the cart once it has been trained
    rival: Run | None = None  # in a race
    tried: Run | None = None  # the run with the user's own change

    @property
    def slide(self) -> Slide:
        return self.lesson.slides[self.index]

    @property
    def is_at_end(self) -> bool:
        return self.index == len(self.lesson.slides) - 1


@dataclass
class StepWords:
    view: Table  # the rest of the step
    title: str = ""
    text: str = ""
    to_try: str = ""
