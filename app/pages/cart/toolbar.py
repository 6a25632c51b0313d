"""The bar above the scene: who drives the cart, time, resets and the view."""

from imgui_bundle import imgui

from swingup.app.cart.simulation import Control, Start
from swingup.app.commands.cart import step_carts
from swingup.app.state.session import Session
from swingup.app.widgets.basic import SLIDER, button, caption, choice, enabled, end_menu, icons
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
    pressed = choice(labels, controls.index(simulation.control), tips)
    if pressed is not None:
        simulation.set_control(controls[pressed])
    imgui.same_line()
    with enabled(simulation.control is not Control.NONE):
        if button(
            "Assist",
            "You move a target, and the controller carries the pole there (T)",
            lit=simulation.is_assisted,
        ):
            simulation.toggle_assistance()
    imgui.same_line()
    if simulation.control is Control.MANUAL:
        imgui.set_next_item_width(px(122))
        newtons = f"force {simulation.manual_force * simulation.plant.max_force:.3g} N"
        simulation.set_manual_force(_slider("##manual force", simulation.manual_force, 0.05, 1, newtons))
        imgui.set_item_tooltip("The force that a key gives")
    else:
        with enabled(simulation.control is Control.POLICY):
            likeliest = "Mode" if simulation.policy and simulation.policy.network.forces else "Mean"
            if (
                pressed := choice([likeliest, "Sampled"], int(simulation.is_sampled), _ACTION_TIPS)
            ) is not None:
                simulation.set_sampled(bool(pressed))

    imgui.same_line(0, px(_GAP))
    icon = icons.ICON_FA_PLAY if simulation.paused else icons.ICON_FA_PAUSE
    if button(f"{icon}###pause cart", "Pause the cart (Space)", width=px(28), lit=simulation.paused):
        simulation.toggle_pause()
    imgui.same_line(0, px(1))
    if button(f"{icons.ICON_FA_FORWARD_STEP}##step cart", "One time step (.)", width=px(28)):
        step_carts(session)
    imgui.same_line()
    is_crowded = Control.CODE in controls
    imgui.set_next_item_width(px(62 if is_crowded else 98))
    text = "%.2f×" if is_crowded else "speed %.2f×"
    simulation.set_speed(_slider("##speed", simulation.speeds[simulation.control], 0.05, 1, text))
    imgui.set_item_tooltip("Slow motion")

    imgui.same_line(0, px(_GAP))
    if not is_crowded:
        caption(icons.ICON_FA_ROTATE_LEFT)
    starts = list(Start)
    if (pressed := choice([start.title() for start in starts], None, ["Reset the cart (R)"] * 3)) is not None:
        simulation.reset(starts[pressed])

    imgui.same_line(imgui.get_window_width() - px(12 + 28 + 6 + 28))
    if button(f"{icons.ICON_FA_EYE}##view", "View", width=px(28)):
        imgui.open_popup("view")
    if imgui.begin_popup("view"):
        _view_menu(session)
        end_menu()
    imgui.same_line()
    if button(f"{icons.ICON_FA_QUESTION}##help", "Keys (F1)", width=px(28)):
        session.view.toggle_help()


def _slider(label: str, value: float, low: float, high: float, text: str) -> float:
    return round(imgui.slider_float(label, value, low, high, text, SLIDER)[1], 2)


def _view_menu(session: Session) -> None:
    view = session.preferences
    view.set(
        show_swarm=imgui.checkbox("Swarm of other starts", view.show_swarm)[1],
        show_trail=imgui.checkbox("Trail of the tip", view.show_trail)[1],
        scene_zoom=_slider("Zoom", view.scene_zoom, 0.1, 2, "%.2f×"),
        is_light=imgui.checkbox("Light theme", view.is_light)[1],
    )
    if imgui.checkbox("Presentation mode (F5)", session.view.is_presenting)[0]:
        session.view.toggle_presenting()
    imgui.text_disabled("Text size, as far as there is room")
    sizes = (0.85, 1.0, 1.25, 1.5)
    chosen = sizes.index(view.interface_zoom) if view.interface_zoom in sizes else None
    if (pressed := choice([f"{size:.0%}" for size in sizes], chosen)) is not None:
        view.set(interface_zoom=sizes[pressed])
