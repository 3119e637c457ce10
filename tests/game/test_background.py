from contextlib import closing

import pytest

from game.background import BackgroundProcess
from tests.helpers import wait_for


@pytest.fixture
def process_that(tmp_path, monkeypatch):
    def make(code):
        (tmp_path / "chore.py").write_text(code, encoding="utf-8")
        monkeypatch.setenv("PYTHONPATH", str(tmp_path))
        return closing(BackgroundProcess("chore", niceness=0))

    return make


def test_a_failure_is_logged_with_its_error(process_that, caplog):
    answers = []
    with process_that("import os\nos.write(2, b'\\xff')\nraise ValueError('no such tune')") as process:
        process.ask("tune", answers.append)
        wait_for(lambda: caplog.text, 60)
    assert "chore failed with status 1" in caplog.text and "ValueError: no such tune" in caplog.text
    assert not answers


def test_an_answer_that_cannot_be_used_is_logged(process_that, caplog):
    with process_that("print('twelve')") as process:
        process.ask("number", int)
        wait_for(lambda: caplog.text, 60)
    assert "invalid literal for int()" in caplog.text


def test_abandoning_one_is_no_failure(process_that, tmp_path, caplog):
    begun = tmp_path / "begun"
    with process_that("import json, sys, time\nopen(json.load(sys.stdin), 'w').close()\ntime.sleep(600)") as process:
        process.ask(str(begun), print)
        wait_for(begun.exists, 60)
    assert not caplog.text
