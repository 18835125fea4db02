"""The driver of a vendor sample that has none: it takes the steps of the sample's README."""

import math
import re
from pathlib import Path

from adaptor import text
from adaptor.basetest import BaseTest
from adaptor.correlator import CorrelatorHelper

# The recordings come from releases that printed fewer digits, or added up in another order.
TOLERANCE = 1e-12

_TOKEN = re.compile(r'"(?:\\.|[^"\\])*"|(?P<float>-?\d*\.\d+(?:e[-+]?\d+)?)|[\w.]+|.')


def same_event(actual: str, expected: str) -> bool:
    left, right = list(_TOKEN.finditer(actual)), list(_TOKEN.finditer(expected))
    return len(left) == len(right) and all(
        a[0] == b[0] or (a["float"] and b["float"] and math.isclose(float(a[0]), float(b[0]), rel_tol=TOLERANCE))
        for a, b in zip(left, right, strict=True)
    )


def events(path: str) -> list[str]:
    return [line.strip() for line in text.read_lines(path) if line.strip()]


class PySysTest(BaseTest):
    def expected(self) -> list[str]:
        return events(self.locate(self.reference, "sample_output.txt"))

    def execute(self) -> None:
        correlator = CorrelatorHelper(self)
        correlator.start("correlator.log")
        correlator.injectEPL([str(path) for path in Path(self.input).glob("*.mon")])
        correlator.receive("output.evt", channels=["output"])
        correlator.send([str(path) for path in Path(self.input).glob("*.evt")])
        self.waitForGrep("output.evt", ".", f">={len(self.expected())}", timeout=30)

    def validate(self) -> None:
        actual, expected = events("output.evt"), self.expected()
        same = len(actual) == len(expected) and all(map(same_event, actual, expected))
        self.check(same, "Comparison with sample_output.txt", f"got {actual}")
        self.assertGrep("correlator.log", expr=" (ERROR|FATAL|Failed to parse) ", contains=False)
