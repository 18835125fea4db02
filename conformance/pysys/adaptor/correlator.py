"""Apama's PySys extension: each call runs one of the command-line tools."""

import json
import os
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NoReturn

from . import text
from .basetest import POLL_SECONDS, BaseTest, Outcome, log

Names = str | Sequence[str]

TOOL_SECONDS = 60
START_UP_SECONDS = 0.25
EVENT_LOGGER = Path(__file__).with_name("event_logger.mon")


def _listed(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _each(flag: str, values: Names) -> list[str]:
    return [word for value in _listed(values) for word in (flag, value)]


def _end(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    process.wait()


class OpenSender:
    """Stands for an engine_send that stays open. Drivers count on a write arriving before their next call."""

    def __init__(self, correlator: "CorrelatorHelper") -> None:
        self._correlator = correlator

    def write(self, line: str) -> None:
        # Drivers write this line only to force delivery.
        if line != "BATCH 000":
            self._correlator.sendEventStrings(line)


class CorrelatorHelper:
    def __init__(
        self, parent: BaseTest, port: int | None = None, host: str | None = None, name: str = "correlator"
    ) -> None:
        self.parent = parent
        if port or host not in (None, "localhost"):
            self._unsupported("a choice of host or port")
        # The correlator picks a free port, so that no test can reach another's.
        self.port = 0
        self.name = name
        self.logfile = f"{name}.out"
        self.process: subprocess.Popen[bytes] | None = None
        self._external_clock = False
        self._receivers: list[subprocess.Popen[bytes]] = []

    def __getattr__(self, name: str) -> NoReturn:
        self._unsupported(f"CorrelatorHelper.{name}")

    def _unsupported(self, what: str) -> NoReturn:
        self.parent.abort(Outcome.BLOCKED, f"the adaptor does not support {what}")

    def _command(self, tool: str, arguments: Sequence[str]) -> list[str]:
        log.info("Running %s %s", tool, " ".join(arguments))
        return [str(self.parent.runner.workspace.tool(tool)), "-p", str(self.port), *arguments]

    def _start(self, tool: str, arguments: Sequence[str], stem: str) -> subprocess.Popen[bytes]:
        # The log may be the same file as stdout, so both append.
        with open(f"{stem}.out", "ab") as out, open(f"{stem}.err", "ab") as err:
            process = subprocess.Popen(self._command(tool, arguments), stdin=subprocess.DEVNULL, stdout=out, stderr=err)
        self.parent.runner.cleanup.callback(_end, process)
        return process

    def _await(self, process: subprocess.Popen[bytes], what: str, ready: Callable[[], object]) -> None:
        deadline = time.monotonic() + TOOL_SECONDS
        while not ready():
            if process.poll() is not None or time.monotonic() > deadline:
                self.parent.abort(Outcome.BLOCKED, f"{what}; see the .err files")
            time.sleep(POLL_SECONDS / 4)

    def _read_port(self) -> int:
        lines = text.grep(self.logfile, r"Input value - port += (\d+)\n") if os.path.exists(self.logfile) else []
        return int(lines[0][1]) if lines else 0

    def _run(self, tool: str, arguments: Sequence[str], stdin: str = "") -> None:
        done = subprocess.run(
            self._command(tool, arguments), input=stdin, capture_output=True, encoding="utf-8", timeout=TOOL_SECONDS
        )
        if done.returncode != 0:
            self.parent.abort(Outcome.BLOCKED, f"{tool} exited with status {done.returncode}: {done.stderr.strip()}")

    def _paths(self, filenames: Names, filedir: str | None) -> list[str]:
        return [self.parent.locate(filedir or self.parent.input, name) for name in _listed(filenames)]

    def start(
        self,
        logfile: str | None = None,
        verbosity: str | None = None,
        java: bool | None = None,
        Xclock: bool | None = None,
        *,
        inputLog: str | None = None,
        config: Names = (),
        arguments: Sequence[str] = (),
    ) -> None:
        if self.port:
            self._unsupported("restarting a correlator")
        self.logfile, self._external_clock = logfile or self.logfile, bool(Xclock)
        configs = [*_listed(config), *self.parent.descriptor.project.config]
        words = ["--name", self.name, *_each("--config", configs), *arguments]
        for flag, value in (("-f", logfile), ("-v", verbosity), ("--inputLog", inputLog)):
            words += [flag, value] if value else []
        words += [flag for flag, wanted in (("-j", java), ("-Xclock", Xclock)) if wanted]
        self.process = self._start("correlator", words, self.name)
        self.parent.before_validation.append(self._finish)
        self._await(self.process, "the correlator did not start", self._read_port)
        self.port = self._read_port()
        self.manage(["--waitFor", str(TOOL_SECONDS // 2)])

    def manage(self, arguments: Sequence[str]) -> None:
        self._run("component_management", arguments)

    def flush(self, count: int = 1) -> None:
        self.manage(["-r", "flushAllQueues", str(count)])

    def applicationEventLogging(self, enable: bool = True) -> None:
        self.manage(["-r", "applicationEventLogging", "on" if enable else "off"])

    def injectEPL(self, filenames: Names = (), filedir: str | None = None, utf8: bool = False) -> None:
        self._run("engine_inject", ["-u"] * utf8 + self._paths(filenames, filedir))

    injectMonitorscript = injectEPL

    def injectTestEventLogger(self, channels: Sequence[str]) -> None:
        self._run("engine_inject", [str(EVENT_LOGGER)])
        self.sendEventStrings(f"weir.pysys.LogChannels({json.dumps(list(channels))})")
        self.flush()

    def _send(self, arguments: list[str], channel: str | None, stdin: str = "") -> None:
        # Drivers count on what happens while PySys polls and the vendor's tools start, which takes them far longer:
        # the correlator catches up, and a real clock ticks.
        self.flush()
        if not self._external_clock:
            time.sleep(START_UP_SECONDS)
        self._run("engine_send", _each("-c", channel or ()) + arguments, stdin)

    def send(
        self, filenames: Names = (), filedir: str | None = None, *, channel: str | None = None, state: str = ""
    ) -> OpenSender | None:
        if state == "background":
            if filenames or channel:
                self._unsupported("sending files in the background")
            return OpenSender(self)
        self._send(self._paths(filenames, filedir), channel)
        return None

    def sendEventStrings(self, *events: str, channel: str | None = None) -> None:
        self._send(["-u"], channel, "\n".join(events) + "\n")

    def receive(self, filename: str, *, channels: Names = (), logChannels: bool = False) -> None:
        arguments = ["-f", filename, "--suppressBatch", *_each("-c", channels)] + ["-C"] * logChannels
        receiver = self._start("engine_receive", arguments, f"{self.name}-receive")
        self._receivers.append(receiver)
        # The tool makes its file once it is connected.
        self._await(receiver, f"engine_receive did not create {filename}", lambda: os.path.exists(filename))

    def waitForLogGrep(self, expr: str, condition: str = ">=1") -> None:
        errors = [" (ERROR|FATAL|Failed to parse) .*"]
        self.parent.waitForGrep(self.logfile, expr, condition, process=self.process, errorExpr=errors)

    def shutdown(self, message: str = "Shutdown requested by test") -> None:
        assert self.process, "the correlator is not running"
        process, self.process = self.process, None
        self.manage(["-s", message])
        if process.wait(TOOL_SECONDS) != 0:
            self.parent.addOutcome(Outcome.BLOCKED, f"the correlator exited with status {process.returncode}")
        for receiver in self._receivers:
            receiver.wait(TOOL_SECONDS)

    def _finish(self) -> None:
        if self.process:
            self.flush()
            self.shutdown()


class ApamaPlugin:
    """What a test reaches as self.apama."""

    def __init__(self, owner: BaseTest) -> None:
        self._owner = owner
        self.defaultLogIgnores: list[str] = []

    def startCorrelator(
        self, name: str, *, Xclock: bool = False, inputLog: str | None = None, config: Names = ()
    ) -> CorrelatorHelper:
        correlator = CorrelatorHelper(self._owner, name=name)
        correlator.start(f"{name}.log", Xclock=Xclock, inputLog=inputLog, config=config)
        return correlator

    def extractEventLoggerOutput(self, logFile: str) -> list[dict[str, object]]:
        path = self._owner.locate(self._owner.output, logFile)
        return [json.loads(match[1]) for match in text.grep(path, "-- Got test event: (.*)")]


class ApamaHelper(BaseTest):
    @property
    def apama(self) -> ApamaPlugin:
        return ApamaPlugin(self)
