"""The bar above the scene: who drives the cart, and how."""

from imgui_bundle import imgui

from swingup.app.cart.simulation import Control, Start
from swingup.app.commands.cart import step_carts
from swingup.app.state.session import Session
from swingup.app.widgets.basic import button, caption, choice, enabled, end_menu, icons, slider, tip
from swingup.app.widgets.theme import px

_CONTROLS = {
    Control.POLICY: ("Policy", "The policy drives; the keys shove (M)"),
    Control.LQR: ("LQR", "The classical controller drives; the Control page has its design"),
    Control.CODE: ("Yours", "Your own controller drives"),
    Control.MANUAL: ("Manual", "You drive with the keys (M)"),
    Control.NONE: ("None", "No motor at all"),
}
_ACTION_TIPS = ("Apply the policy's likeliest force", "Add the exploration noise, as in training")
_GAP = 10


def toolbar_panel(session: Session) -> None:
    simulation = session.simulation
    controls = [control for control in Control if control is not Control.CODE or session.code.name]
    labels, tips = zip(*(_CONTROLS[control] for control in controls), strict=True)
    caption("Driver")
    pressed = choice(labels, controls.index(simulation.control), tips)
    if pressed is not None:
        simulation.set_control(controls[pressed])
    imgui.same_line(0, px(_GAP))
    icon = icons.ICON_FA_PLAY if simulation.paused else icons.ICON_FA_PAUSE
    if button(f"{icon}###pause cart", "Pause the cart (Space)", width=px(28), lit=simulation.paused):
        simulation.toggle_pause()
    imgui.same_line(0, px(1))
    if button(f"{icons.ICON_FA_ROTATE_LEFT}##reset cart", "Reset the cart (R)", width=px(28)):
        simulation.reset()
    imgui.same_line(0, px(1))
    if button(
        f"{icons.ICON_FA_ELLIPSIS}##more", "Slow motion, noise, assistance and other starts", width=px(28)
    ):
        imgui.open_popup("more")
    if imgui.begin_popup("more"):
        _more(session)
        end_menu()


def _more(session: Session) -> None:
    simulation = session.simulation
    _label("Speed")
    imgui.set_next_item_width(px(170))
    simulation.set_speed(slider("##speed", simulation.speeds[simulation.control], 0.05, 1, "%.2f×"))
    tip("Slow motion, for the cart on screen")
    imgui.same_line()
    if button(f"{icons.ICON_FA_FORWARD_STEP}##step cart", "One time step (.)", width=px(28)):
        step_carts(session)

    _label("Force")
    if simulation.control is Control.MANUAL:
        imgui.set_next_item_width(px(170))
        newtons = f"{simulation.manual_force * simulation.plant.max_force:.3g} N"
        simulation.set_manual_force(slider("##manual force", simulation.manual_force, 0.05, 1, newtons))
        tip("The force that a key gives")
    else:
        likeliest = "Mode" if simulation.policy and simulation.policy.network.forces else "Mean"
        with enabled(simulation.control is Control.POLICY):
            pressed = choice([likeliest, "Sampled"], int(simulation.is_sampled), _ACTION_TIPS)
        if pressed is not None:
            simulation.set_sampled(bool(pressed))

    _label("Reset to")
    starts = list(Start)
    if (pressed := choice([start.title() for start in starts], None, ["Reset the cart (R)"] * 3)) is not None:
        simulation.reset(starts[pressed])

    _label("Target")
    about = "You move a target, and the controller carries the pole there (T)"
    with enabled(simulation.control is not Control.NONE):
        if button("Assist", about, lit=simulation.is_assisted):
            simulation.toggle_assistance()


def _label(text: str) -> None:
    caption(text)
    imgui.same_line(px(84))
