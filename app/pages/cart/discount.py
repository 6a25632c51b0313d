"""The discount of each run in sight, as γᵗ."""

from swingup.app import palette
from swingup.app.plots.curves import discount_plot
from swingup.app.state.session import Session
from swingup.app.widgets.charts import Charts, placeholder


def discount_panel(session: Session, charts: Charts) -> None:
    """The one in view follows the sidebar, so that a change shows before it is trained on."""
    viewed, config = session.selection.run, session.draft.config
    others = [
        (run.history.config, palette.run_colour(run.number))
        for run in session.runs.all
        if run is not viewed and not run.is_hidden
    ]
    own = config.after(viewed.history.iteration) if viewed and config.changes else config
    shown = [*others, (own, palette.run_colour(viewed.number) if viewed else palette.ACCENT)]
    if discounted := [(each, colour) for each, colour in shown if each.uses("discount")]:
        charts.show("discount", discount_plot(discounted))
    else:
        placeholder("This objective has no discount: every later reward counts in full.")
