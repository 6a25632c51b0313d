"""The dialog that asks for the words of a lesson's step."""

from imgui_bundle import imgui

from swingup.app import palette
from swingup.app.commands.saving_steps import cancel_step, pick_for_step
from swingup.app.lessons.lesson import LONGEST_TEXT, LONGEST_TITLE
from swingup.app.state.lesson import StepWords
from swingup.app.state.session import Session
from swingup.app.widgets.basic import begin_dialog, button, enabled, end_dialog, note
from swingup.app.widgets.theme import px


def step_dialog(session: Session, words: StepWords) -> None:
    if not begin_dialog("Save this view as a step", 520):
        return
    note(
        "The step keeps the view as it is now, with your words in place of the sidebar. A run is kept as its "
        "settings, and is trained again when the step opens. To open the file, drop it on the window."
    )
    if imgui.is_window_appearing():
        imgui.set_keyboard_focus_here()
    imgui.set_next_item_width(-1)
    words.title = imgui.input_text_with_hint("##step title", "A title", words.title)[1]
    imgui.text_disabled("Two or three sentences")
    words.text = imgui.input_text_multiline(
        "##step text", words.text, (-1, px(90)), imgui.InputTextFlags_.word_wrap
    )[1]
    imgui.set_next_item_width(-1)
    words.to_try = imgui.input_text_with_hint("##step try", "One thing to try", words.to_try)[1]
    fits = len(words.title) <= LONGEST_TITLE and max(len(words.text), len(words.to_try)) <= LONGEST_TEXT
    if not fits:
        note(f"A title may have {LONGEST_TITLE} characters, and the rest {LONGEST_TEXT} each.", palette.ERROR)
    with enabled(fits):
        if button("Choose the file…", width=px(160), lit=True):
            pick_for_step(session, words)
    imgui.same_line()
    if button("Cancel##step", width=px(100)):
        cancel_step(session)
    end_dialog(stays_open=session.step_words is words and not session.files.picker)
