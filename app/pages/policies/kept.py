"""What the window has kept on disk, the space that it takes, and deleting it."""

from collections.abc import Sequence

from click import format_filename
from imgui_bundle import imgui

from swingup.app.commands.files import open_path, trash_kept
from swingup.app.disk.kept import Kept
from swingup.app.reports import file_size
from swingup.app.state.session import Session
from swingup.app.widgets.basic import button, enabled, end_menu, icon, icons, menu_item, note, row
from swingup.app.widgets.theme import px


def _total(kept: Sequence[Kept]) -> str:
    comparisons = sum(each.is_comparison for each in kept)
    counts = {"run": len(kept) - comparisons, "comparison": comparisons}
    words = (f"{count:,} {kind}{'s' * (count > 1)}" for kind, count in counts.items() if count)
    return f"{' and '.join(words)}, {file_size(sum(each.size for each in kept))}"


def kept_panel(session: Session) -> None:
    if not session.kept.all:
        note("Nothing yet. Each run is kept here as it trains.")
        return
    note(f"{_total(session.kept.all)}. They stay until you delete them.")
    in_use = {folder for run in session.runs.all for folder in (run.folder, run.twin)}
    others = [kept for kept in session.kept.all if kept.folder not in in_use]
    unnamed = [kept for kept in others if kept.is_unnamed_run]
    with enabled(unnamed):
        is_asked = button("Delete the unnamed runs…", "All but those in the list above", width=-1)
    _confirm(session, "all unnamed", unnamed, is_asked)
    clipper = imgui.ListClipper()
    clipper.begin(len(others))
    while clipper.step():
        for kept in others[clipper.display_start : clipper.display_end]:
            path = format_filename(kept.folder)
            if row(
                f"kept {path}",
                kept.name or format_filename(kept.folder.name),
                False,
                file_size(kept.size),
                spare=px(28),
            ):
                open_path(session, kept.folder)
            imgui.set_item_tooltip(path)
            imgui.same_line()
            _confirm(session, path, [kept], icon(icons.ICON_FA_TRASH_CAN, f"##trash {path}", "Delete it…"))


def _confirm(session: Session, key: str, doomed: Sequence[Kept], is_asked: bool) -> None:
    if is_asked:
        imgui.open_popup(f"trash {key}")
    if imgui.begin_popup(f"trash {key}"):
        if menu_item(f"Move to the trash: {_total(doomed)}"):
            trash_kept(session, [kept.folder for kept in doomed])
        end_menu()
