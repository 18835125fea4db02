"""Runs one test. It changes the modules, folder and environment of the process, so each test needs its own."""

import importlib.machinery
import logging
import os
import shutil
import sys
import warnings
from contextlib import ExitStack
from dataclasses import dataclass
from types import ModuleType, SimpleNamespace

from . import modules, python2
from .basetest import Abort, BaseTest, Outcome, Runner, log
from .case import Case, Workspace


@dataclass(frozen=True)
class Result:
    case: Case
    # Why the test failed, or None.
    failure: str | None


def execute(workspace: Workspace, case: Case) -> Result:
    output = workspace.output(case)
    shutil.rmtree(output, ignore_errors=True)
    output.mkdir(parents=True)
    os.chdir(output)
    logging.basicConfig(filename="run.log", level=logging.INFO, format="%(asctime)s %(levelname)-5s %(message)s")
    # Drivers write regular expressions in plain strings.
    warnings.filterwarnings("ignore", ".*(invalid escape sequence|Possible nested set)")
    # The analytics kit's base class reads ANT_HOME, though none of its tests starts Ant.
    os.environ.update(APAMA_HOME=str(workspace.apama_home), ANT_HOME="")
    # That is where a correlator leaves its token.
    os.environ["XDG_CACHE_HOME"] = str(workspace.root)
    project = SimpleNamespace(APAMA_HOME=str(workspace.apama_home), **case.project.properties)
    modules.install(project)

    test = None
    with ExitStack() as cleanup:
        try:
            test = _load(case)(case, str(output), Runner(workspace, project, cleanup))
            test.execute()
            for step in test.before_validation:
                step()
            test.validate()
        except Abort:
            pass
        except (Exception, SystemExit) as error:
            log.exception("The driver failed")
            return Result(case, (test and _first_failure(test)) or f"{type(error).__name__}: {error}")
    if test is None or not test.outcome:
        return Result(case, "the test made no assertion")
    return Result(case, _first_failure(test))


def _first_failure(test: BaseTest) -> str | None:
    if all(outcome is Outcome.PASSED for outcome in test.outcome):
        return None
    # A base class may append to the outcomes itself, and log the reason.
    return test.reasons[0] if test.reasons else "an assertion of the suite's own failed; see run.log"


def _load(case: Case) -> type[BaseTest]:
    for folder in case.project.python_path:
        if case.project.python2:
            python2.translate_imports(folder)
        sys.path.append(str(folder))
    loader = python2.Loader if case.project.python2 else importlib.machinery.SourceFileLoader
    driver = ModuleType("driver")
    loader("driver", str(case.driver)).exec_module(driver)
    test: type[BaseTest] = driver.PySysTest
    return test
