"""The timeline: any earlier policy of the run, back on the cart or into the gradient lab."""

from imgui_bundle import imgui

from swingup.app.commands.training import branch
from swingup.app.commands.view import view_run
from swingup.app.state.session import Session
from swingup.app.widgets.basic import SLIDER, button, caption, enabled, icons
from swingup.app.widgets.theme import px


def timeline_panel(session: Session) -> None:
    run, shown = session.selection.viewed, session.selection.checkpoint
    checkpoints = run.history.checkpoints if run else ()
    with enabled(checkpoints):
        caption("Timeline")
        last = max(0, len(checkpoints) - 1)
        index = run.history.index_near("iteration", shown.stats.iteration) if run and shown else last
        text = "a loaded policy" if session.selection.loaded else " "
        if shown:
            text = f"iteration {shown.stats.iteration:,}"
        imgui.set_next_item_width(-px(34 if session.lesson else 68))
        # A float slider, whose handle keeps its size however few the checkpoints are.
        changed, share = imgui.slider_float("##timeline", index / last if last else 1, 0, 1, text, SLIDER)
        imgui.set_item_tooltip("Drag back to put an earlier policy on the cart")
        if run and checkpoints and changed:
            view_run(session, run, checkpoints[round(share * last)])
        imgui.same_line()
        if not session.lesson:
            about = "Branch: train a new run on from this policy. The present run stays as it is."
            with enabled(shown):
                if button(f"{icons.ICON_FA_CODE_BRANCH}##Branch from here", about, width=px(28)):
                    branch(session)
            imgui.same_line()
        label, is_behind = f"{icons.ICON_FA_FORWARD_FAST}##Latest", not shown or index < last
        if button(label, "Follow the newest policy", width=-1, lit=is_behind and bool(checkpoints)) and run:
            view_run(session, run)


def why_no_policy(session: Session) -> str:
    if session.selection.run and not session.selection.run.has_ended:
        return "Waiting for a policy."
    return "This needs a policy. Press Start on the Train page, or load one."
