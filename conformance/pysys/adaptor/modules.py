"""Offers the adaptor under the module names that drivers import."""

import os
import re
import sys
from types import ModuleType, SimpleNamespace
from typing import NoReturn

from . import text
from .basetest import BaseTest, Outcome, log
from .correlator import ApamaHelper, CorrelatorHelper


def _imported_only(*args: object, **kwargs: object) -> NoReturn:
    """Stands for a name that base classes import and no supported test calls."""
    raise NotImplementedError("the adaptor does not support this call")


def install(project: SimpleNamespace) -> None:
    words: dict[object, str] = {outcome: outcome.name for outcome in Outcome}
    constants = {
        **Outcome.__members__,
        "LOOKUP": words | {True: "TRUE", False: "FALSE"},
        "TRUE": True,
        "FALSE": False,
        "FOREGROUND": "foreground",
        "BACKGROUND": "background",
        "PLATFORM": sys.platform,
        "ENVSEPERATOR": os.pathsep,
        "PROJECT": project,
        # Drivers get these through "from pysys.constants import *".
        "os": os,
        "re": re,
        "sys": sys,
    }
    modules: dict[str, dict[str, object]] = {
        "pysys": {"log": log},
        "pysys.basetest": {"BaseTest": BaseTest},
        "pysys.constants": constants,
        "pysys.exceptions": {"FileNotFoundException": FileNotFoundError},
        "pysys.mappers": {},
        "pysys.process": {},
        "pysys.process.user": {"ProcessUser": _imported_only},
        "pysys.utils": {},
        "pysys.utils.filecopy": {"filecopy": _imported_only},
        "pysys.utils.filediff": {"trimContents": text.keep_lines, "replace": text.replace_all},
        "apama": {},
        "apama.common": {"XArgsHolder": _imported_only, "stringToUnicode": str},
        "apama.correlator": {"CorrelatorHelper": CorrelatorHelper},
        "apama.iaf": {"IAFHelper": _imported_only},
        "apama.testplugin": {"ApamaHelper": ApamaHelper},
    }
    for name, members in modules.items():
        module = sys.modules[name] = ModuleType(name)
        vars(module).update(members)
        parent, _, child = name.rpartition(".")
        if parent:
            setattr(sys.modules[parent], child, module)
