import threading
from unittest.mock import Mock

import pytest
from helpers import eventually, trained_run

from swingup.app.jobs import training
from swingup.app.jobs.training import paced_seconds
from swingup.app.jobs.worker import Priority, Worker
from swingup.policy import Config
from swingup.policy.evaluation import evaluator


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


def test_a_policy_that_is_slow_to_score_is_scored_only_at_its_milestones(monkeypatch):
    scored, score = [], evaluator.curve_metrics
    monkeypatch.setattr(training, "time", Mock(monotonic=lambda: len(scored)))  # each takes a second
    monkeypatch.setattr(
        evaluator, "curve_metrics", lambda policy: scored.append(policy.iteration) or score(policy)
    )
    trained_run(Config.preset(iterations=72, worlds=4, worlds_growth=0))
    assert scored[65:] == [66, 68, 70, 72]
