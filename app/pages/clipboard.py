"""Copying a command for the terminal."""

from imgui_bundle import imgui

from swingup.app.state.session import Session


def copy(session: Session, command: str) -> None:
    imgui.set_clipboard_text(command)
    session.notices.tell(f"Copied: {command}")
