"""Stopping politely."""

import ctypes
import signal
import sys
import threading
import time

INTERRUPTED = 130  # the exit status
_CONSOLE_CLOSED = 2  # Windows' CTRL_CLOSE_EVENT. Those above it are for logging off and shutting down
_handlers: list[object] = []  # Windows holds only their addresses


def catch_interrupts() -> threading.Event:
    """Ctrl-C, a polite kill and a closed terminal set the event, so that the run can be kept."""
    interrupted = threading.Event()
    for number in signal.Signals:
        is_under_nohup = number.name == "SIGHUP" and signal.getsignal(number) is signal.SIG_IGN
        if number.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") and not is_under_nohup:
            signal.signal(number, lambda *_: interrupted.set())
    if sys.platform == "win32":

        @ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_ulong)
        def on_console_event(event: int) -> bool:
            """A closed console sends no signal. It ends the process when this returns, or after 5 s."""
            if event >= _CONSOLE_CLOSED:
                interrupted.set()
                time.sleep(60)
            return False

        _handlers.append(on_console_event)
        ctypes.windll.kernel32.SetConsoleCtrlHandler(on_console_event, True)
    return interrupted
