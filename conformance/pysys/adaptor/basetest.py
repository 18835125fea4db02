"""The base class of a test: PySys's outcomes, waits and assertions, under PySys's names.

A method takes only the arguments that it honours, so any other fails the test. An expired wait and a tool that
fails always fail the test, which PySys leaves to the project's settings.
"""

import difflib
import logging
import os
import re
import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from enum import Enum
from types import SimpleNamespace
from typing import NoReturn

from . import text
from .case import Case, Workspace

log = logging.getLogger("pysys")

POLL_SECONDS = 0.02


class Outcome(Enum):
    PASSED = "passed"
    FAILED = "failed"
    TIMEDOUT = "timed out"
    BLOCKED = "blocked"


class Abort(Exception):
    """Ends a test whose outcome has been recorded."""


@dataclass(frozen=True)
class Runner:
    """What a test's constructor is given besides its descriptor."""

    workspace: Workspace
    project: SimpleNamespace
    # Unwound when the test is over, however it ends.
    cleanup: ExitStack


class BaseTest:
    def __init__(self, descriptor: Case, outsubdir: str, runner: Runner) -> None:
        self.descriptor = descriptor
        self.runner = runner
        self.project = runner.project
        self.input = str(descriptor.input)
        self.reference = str(descriptor.reference)
        self.output = outsubdir
        self.log = log
        self.outcome: list[Outcome] = []
        self.reasons: list[str] = []
        # Called between execute and validate, so that assertions read files which have stopped growing.
        self.before_validation: list[Callable[[], None]] = []

    def __getattr__(self, name: str) -> NoReturn:
        # Recorded as well as raised, because a driver may catch the exception.
        self.abort(Outcome.BLOCKED, f"the adaptor does not support {name}")

    def execute(self) -> None:
        raise NotImplementedError("the test has no execute method")

    def validate(self) -> None:
        """A test may make all its assertions in execute."""

    def addOutcome(self, outcome: Outcome, outcomeReason: str = "") -> None:
        self.outcome.append(outcome)
        log.info("%s ... %s", outcomeReason, outcome.value)
        if outcome is not Outcome.PASSED:
            self.reasons.append(outcomeReason or outcome.value)

    def abort(self, outcome: Outcome, outcomeReason: str) -> NoReturn:
        self.addOutcome(outcome, outcomeReason)
        raise Abort

    def locate(self, folder: str, name: str) -> str:
        path = os.path.normpath(os.path.join(folder, name))
        return text.ignoring_case(path) if self.descriptor.project.windows else path

    def getInstanceCount(self, displayName: str) -> int:
        """Counts the processes started under a name of the driver's choosing, which the adaptor offers no way to do."""
        return 0

    def write_text(self, file: str, text: str, encoding: str = "utf-8") -> None:
        with open(os.path.join(self.output, file), "w", encoding=encoding) as out:
            out.write(text)

    def grepAll(self, path: str, expr: str) -> list[str]:
        """Returns each match, or its group if the expression has one."""
        return [match[match.re.groups and 1] for match in text.grep(self.locate(self.output, path), expr)]

    def wait(self, interval: float) -> None:
        time.sleep(interval)

    def waitForSignal(
        self, file: str, filedir: str | None = None, expr: str = "", condition: str = ">=1", timeout: float = 60
    ) -> None:
        self.waitForGrep(os.path.join(filedir or "", file), expr, condition, timeout)

    def waitForGrep(
        self,
        file: str,
        expr: str,
        condition: str = ">=1",
        timeout: float = 60,
        *,
        process: subprocess.Popen[bytes] | None = None,
        errorExpr: Sequence[str] = (),
    ) -> None:
        what = f"Wait for signal {expr!r} {condition} in {file}"
        deadline = time.monotonic() + timeout
        count = 0
        while True:
            path = self.locate(self.output, file)
            if os.path.exists(path):
                count = len(text.grep(path, expr))
                if text.satisfies(count, condition):
                    return
                for error in (match for e in errorExpr for match in text.grep(path, e)):
                    self.abort(Outcome.BLOCKED, f"{what} met {error.string.strip()!r}")
            if process and process.poll() is not None:
                self.abort(Outcome.BLOCKED, f"{what} outlived the process")
            if time.monotonic() > deadline:
                self.addOutcome(Outcome.TIMEDOUT, f"{what} timed out with {count} matches")
                return
            time.sleep(POLL_SECONDS)

    def check(self, holds: bool, assertion: str, finding: str) -> None:
        if holds:
            self.addOutcome(Outcome.PASSED, assertion)
        else:
            self.addOutcome(Outcome.FAILED, f"{assertion}: {finding}")

    def assertThat(self, conditionstring: str, **values: object) -> None:
        self.check(bool(eval(conditionstring, dict(values))), f"Assert that {conditionstring}", repr(values))

    def assertGrep(
        self, file: str, *, expr: str, contains: bool = True, ignores: Sequence[str] = (), condition: str = ""
    ) -> None:
        """PySys takes a condition here and does nothing with it, and drivers pass ones that do not hold."""
        matches = text.grep(self.locate(self.output, file), expr, ignores)
        finding = f"found {matches[0].string.strip()!r}" if matches else f"no line matches {expr!r}"
        self.check(bool(matches) == bool(contains), f"Grep on {file}", finding)

    def assertLineCount(self, file: str, *, expr: str, condition: str = ">=1", ignores: Sequence[str] = ()) -> None:
        count = len(text.grep(self.locate(self.output, file), expr, ignores))
        self.check(text.satisfies(count, condition), f"Line count on {file}", f"{count} of {expr!r}, not {condition}")

    def assertDiff(
        self,
        file1: str,
        file2: str | None = None,
        filedir1: str | None = None,
        filedir2: str | None = None,
        ignores: Sequence[str] = (),
        sort: bool = False,
        replace: Sequence[tuple[str, str]] = (),
        includes: Sequence[str] = (),
        encoding: str = "utf-8",
    ) -> None:
        if encoding != "utf-8":
            self.abort(Outcome.BLOCKED, f"the adaptor does not support the encoding {encoding}")
        margins = None if self.descriptor.project.windows else "\r\n"

        def comparable(path: str) -> list[str]:
            lines = text.keep_lines((line.strip(margins) for line in text.read_lines(path)), ignores)
            lines = text.replace_all(text.keep_lines(lines, includes, exclude=False), replace)
            return sorted(lines) if sort else lines

        actual = comparable(self.locate(filedir1 or self.output, file1))
        expected = comparable(self.locate(filedir2 or self.reference, file2 or file1))
        diff = list(difflib.unified_diff(expected, actual, "reference", "output", lineterm=""))
        if diff:
            self.write_text(os.path.basename(file1) + ".diff", "\n".join(diff) + "\n")
        changes = [line for line in diff[2:] if re.match("[-+]", line)]
        self.check(actual == expected, f"File comparison of {file1}", " ".join(changes[:2]))
