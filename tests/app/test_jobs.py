import threading

import pytest
from helpers import eventually

from swingup.app.jobs.training import paced_seconds
from swingup.app.jobs.worker import Priority, Worker
from swingup.policy import Config


@pytest.fixture
def worker():
    worker = Worker()
    yield worker
    worker.stop(10)


def test_the_urgent_job_goes_first_and_a_stale_one_never_runs(worker):
    log, busy, gate = [], threading.Event(), threading.Event()

    def job(action):
        action()
        yield 0

    worker.submit("gate", job(lambda: (busy.set(), gate.wait())), Priority.SAVING)
    busy.wait()
    worker.submit("training", job(lambda: log.append("training")), Priority.TRAINING)
    worker.submit("plot", job(lambda: log.append("stale")), Priority.SCREEN)
    worker.submit("plot", job(lambda: log.append("fresh")), Priority.SCREEN)
    gate.set()
    eventually(lambda: len(log) >= 2)
    assert log == ["fresh", "training"]


def test_a_failing_job_is_reported_and_the_worker_goes_on(worker):
    for key in range(2):
        worker.submit(key, (1 / 0 for _ in range(1)), Priority.SCREEN)
        assert "ZeroDivisionError" in worker.failures.get(timeout=30)


def test_the_pace_spends_twenty_seconds_early_and_about_twenty_on_the_rest():
    pace = Config.preset().run.pace
    assert sum(paced_seconds(i, pace) for i in range(pace)) == pytest.approx(20)
    assert sum(paced_seconds(i, pace) for i in range(pace, 100_000)) == pytest.approx(20, abs=1.5)
