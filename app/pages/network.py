"""The Network page: the policy's network, as the cart on screen moves."""

from imgui_bundle import imgui

from swingup.app.pages.cart.maps import probs_panel
from swingup.app.pages.cart.scene import scenes_panel
from swingup.app.pages.timeline import timeline_panel, why_no_policy
from swingup.app.state.session import Session
from swingup.app.widgets.canvas import Canvas, take_room
from swingup.app.widgets.charts import placeholder
from swingup.app.widgets.network import network_diagram
from swingup.app.widgets.theme import px


def network_panel(session: Session, canvas: Canvas) -> None:
    simulation, room = session.simulation, imgui.get_content_region_avail()
    scenes_panel(session, canvas, take_room(min(0.44 * room.y, room.y - px(300))))
    if session.offers("timeline"):
        timeline_panel(session)
    if not (policy := simulation.policy):
        placeholder(why_no_policy(session))
    elif policy.users_file:
        placeholder("Only the built-in network is drawn, and this one is a plugin's.")
    else:
        network_diagram(policy, simulation.states[0], 0.68 * room.x)
        imgui.same_line()
        probs_panel(simulation, policy, canvas.charts)
