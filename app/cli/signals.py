"""Stopping politely."""

import signal
import threading

INTERRUPTED = 130  # the exit status


def catch_interrupts() -> threading.Event:
    """Ctrl-C, a polite kill and a closed terminal set the event, so that the run can be kept."""
    interrupted = threading.Event()
    for number in signal.Signals:
        is_under_nohup = number.name == "SIGHUP" and signal.getsignal(number) is signal.SIG_IGN
        if number.name in ("SIGINT", "SIGTERM", "SIGHUP") and not is_under_nohup:
            signal.signal(number, lambda *_: interrupted.set())
    return interrupted
