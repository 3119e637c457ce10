from contextlib import closing

import pytest

from game.background import Errand
from tests.helpers import wait_for


@pytest.fixture
def errand_that(tmp_path, monkeypatch):
    def make(code):
        (tmp_path / "chore.py").write_text(code, encoding="utf-8")
        monkeypatch.setenv("PYTHONPATH", str(tmp_path))
        return closing(Errand("chore", niceness=0))

    return make


def test_a_failure_is_logged_with_its_error(errand_that, caplog):
    answers = []
    with errand_that("import os\nos.write(2, b'\\xff')\nraise ValueError('no such tune')") as errand:
        errand.ask("tune", answers.append)
        wait_for(lambda: caplog.text, 60)
    assert "chore failed with status 1" in caplog.text and "ValueError: no such tune" in caplog.text
    assert not answers


def test_an_answer_that_cannot_be_used_is_logged(errand_that, caplog):
    with errand_that("print('twelve')") as errand:
        errand.ask("number", int)
        wait_for(lambda: caplog.text, 60)
    assert "invalid literal for int()" in caplog.text


def test_abandoning_one_is_no_failure(errand_that, tmp_path, caplog):
    begun = tmp_path / "begun"
    with errand_that("import json, sys, time\nopen(json.load(sys.stdin), 'w').close()\ntime.sleep(600)") as errand:
        errand.ask(str(begun), print)
        wait_for(begun.exists, 60)
    assert not caplog.text
