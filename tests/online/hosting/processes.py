"""Real processes, whose output is read as it comes."""

import json
import subprocess
import sys
from threading import Thread

from tests.helpers import ROOT, slowness, wait_for


class Program:
    """A Python program that prints a JSON value on each line. As a context manager it is killed at the end."""

    def __init__(self, *arguments, prefix=(), **options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [*prefix, sys.executable, *map(str, arguments)]
        self.process = subprocess.Popen(command, cwd=ROOT, text=True, errors="replace", **pipes, **options)
        self.lines, self.errors = [], []
        self._readers = [
            Thread(target=kept.extend, args=(pipe,), daemon=True)
            for kept, pipe in ((self.lines, self.process.stdout), (self.errors, self.process.stderr))
        ]
        for reader in self._readers:
            reader.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.wait()
        self.process.__exit__(None, None, None)

    @property
    def printed(self):
        return [json.loads(line) for line in list(self.lines)]

    def until(self, condition=bool, seconds=30):
        """Waits until the latest value meets `condition`, and returns it."""

        def met():
            latest = [value for value in self.printed[-1:] if condition(value)]
            assert latest or self._readers[0].is_alive(), "it ended"
            return latest

        try:
            return wait_for(met, seconds)[0]
        except AssertionError as error:
            raise AssertionError(f"{error}, having printed {self.lines} and {self.errors}") from None

    def wait(self, seconds=30):
        """Its status, once all its output has been read."""
        status = self.process.wait(seconds * slowness())
        for reader in self._readers:
            reader.join(seconds * slowness())
        return status
