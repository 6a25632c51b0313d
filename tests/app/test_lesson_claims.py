"""What a lesson says is true of what it shows, and not by the luck of its seed."""

import re

import pytest
from claims import CLAIMS, holds, lesson

from swingup.app.names import LANDSCAPE
from swingup.assets import LESSONS
from swingup.policy.config.effects import objections

OTHER_SEEDS = range(1, 6)
SLIDES = [(name, number) for name in LESSONS for number in range(1, len(lesson(name).slides) + 1)]


def test_every_step_has_its_claim():
    assert set(CLAIMS) == set(SLIDES)


@pytest.mark.parametrize(("name", "number"), SLIDES)
def test_a_claim_holds_as_shown_and_under_other_seeds(name, number):
    slide = lesson(name).slides[number - 1]
    assert holds(name, number, (slide.ascent if slide.step.page == LANDSCAPE else slide.configs[0].run).seed)
    assert sum(holds(name, number, seed) for seed in OTHER_SEEDS) >= len(OTHER_SEEDS) - 1


@pytest.mark.parametrize(("name", "number"), SLIDES)
def test_a_step_is_short_offers_something_to_try_and_compares_one_thing(name, number):
    step, (config, *others), *_ = lesson(name).slides[number - 1]
    assert len(re.findall(r"[.?](?: |$)", step.text)) in (2, 3)
    assert step.title
    assert step.to_try
    assert all(len(other.differences(config)) == 1 for other in others)
    assert not objections(config, set(step.controls) & config.values().keys()) or step.page == LANDSCAPE
