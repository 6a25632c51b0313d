"""The bar across the top: the pages, the lessons, and the view."""

from imgui_bundle import imgui

from swingup.app import palette
from swingup.app.commands.view import turn_to
from swingup.app.names import LAB, TRAIN
from swingup.app.pages.lesson import lessons_menu
from swingup.app.palette import faded
from swingup.app.state.session import Session
from swingup.app.widgets.basic import button, choice, end_menu, font_size, icons, slider
from swingup.app.widgets.theme import FONT_SIZE, SMALL_FONT_SIZE, px
from swingup.app.window.pages import PAGES


def top_bar_panel(session: Session) -> None:
    is_tight = imgui.get_window_width() < px(1020)
    imgui.set_cursor_pos((px(8), px(5)))
    imgui.push_style_var(imgui.StyleVar_.frame_border_size, 0)
    imgui.push_style_color(imgui.Col_.button, faded(palette.PANEL, 0).now)
    with font_size(SMALL_FONT_SIZE if is_tight else FONT_SIZE):
        for name, page in PAGES.items():
            if name == LAB:  # the pages from here on are for experts
                imgui.same_line(0, px(6 if is_tight else 28))
            imgui.push_style_color(
                imgui.Col_.text, (palette.TEXT if name == session.view.page else palette.MUTED).now
            )
            if button(name, page.about, lit=name == session.view.page):
                turn_to(session, name)
            if name == TRAIN:
                imgui.same_line(0, px(1))
                if button(
                    f"Lessons {icons.ICON_FA_CARET_DOWN}###Lessons", "Short guided steps, for beginners"
                ):
                    imgui.open_popup("lessons")
            imgui.pop_style_color()
            imgui.same_line(0, px(1))
        imgui.same_line(imgui.get_window_width() - px(8 + 28 + 1 + 28))
        if button(f"{icons.ICON_FA_EYE}##view", "View", width=px(28)):
            imgui.open_popup("view")
        imgui.same_line(0, px(1))
        if button(f"{icons.ICON_FA_QUESTION}##help", "Keys (F1)", width=px(28)):
            session.view.toggle_help()
    imgui.pop_style_color()
    imgui.pop_style_var()
    lessons_menu(session)
    if imgui.begin_popup("view"):
        _view_menu(session)
        end_menu()


def _view_menu(session: Session) -> None:
    view = session.preferences
    view.set(
        show_swarm=imgui.checkbox("Faint carts, from other starts", view.show_swarm)[1],
        show_trail=imgui.checkbox("Trail of the tip", view.show_trail)[1],
        scene_zoom=slider("Zoom", view.scene_zoom, 0.1, 2, "%.2f×"),
        is_light=imgui.checkbox("Light theme", view.is_light)[1],
    )
    if imgui.checkbox("Presentation mode (F5)", session.view.is_presenting)[0]:
        session.view.toggle_presenting()
    imgui.text_disabled("Text size, as far as there is room")
    sizes = (0.85, 1.0, 1.25, 1.5)
    chosen = sizes.index(view.interface_zoom) if view.interface_zoom in sizes else None
    if (pressed := choice([f"{size:.0%}" for size in sizes], chosen)) is not None:
        view.set(interface_zoom=sizes[pressed])
