"""Every page: what it puts in the sidebar, and what in the rest of the window."""

from collections.abc import Callable
from typing import NamedTuple

from swingup.app import names
from swingup.app.pages.cart.layout import cart_panel
from swingup.app.pages.compare.form import compare_form_panel
from swingup.app.pages.compare.results import compare_panel
from swingup.app.pages.control import control_panel
from swingup.app.pages.evaluate import evaluation_form_panel, evaluation_panel
from swingup.app.pages.lab.controls import lab_controls_panel
from swingup.app.pages.lab.findings import lab_panel
from swingup.app.pages.landscape import landscape_controls_panel, landscape_panel
from swingup.app.pages.network import network_panel
from swingup.app.pages.play import play_controls_panel, play_panel
from swingup.app.pages.policies.library import library_panel
from swingup.app.pages.train.controls import training_panel
from swingup.app.pages.update.controls import update_controls_panel
from swingup.app.pages.update.layout import update_panel
from swingup.app.state.session import Session
from swingup.app.widgets.canvas import Canvas
from swingup.app.widgets.charts import Charts

NARROW, WIDE = 570, 890  # the least widths beside the sidebar, at a scale of 1


class Page(NamedTuple):
    about: str
    sidebar: Callable[[Session, Charts], None]
    main: Callable[[Session, Canvas], None] = cart_panel
    least_width: int = NARROW


PAGES = {
    names.TRAIN: Page("Watch the policy learn", training_panel),
    names.PLAY: Page("You against the policy, for ten seconds", play_controls_panel, play_panel),
    names.UPDATE: Page("One update in slow motion", update_controls_panel, update_panel),
    names.LANDSCAPE: Page(
        "The hill that a policy gradient climbs", landscape_controls_panel, landscape_panel
    ),
    names.NETWORK: Page("The policy's network at work", training_panel, network_panel),
    names.LAB: Page("How noisy each estimate of the gradient is", lab_controls_panel, lab_panel, WIDE),
    names.COMPARE: Page("Methods and settings, over many seeds", compare_form_panel, compare_panel, WIDE),
    names.CONTROL: Page("LQR, and a plant with friction, noise or delay", control_panel),
    names.EVALUATE: Page("Test controllers from many starts", evaluation_form_panel, evaluation_panel, WIDE),
    names.POLICIES: Page("Your runs, and saving and loading", library_panel),
}
