"""What the parts of the adaptor tell each other about a test."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Project:
    """What a suite's project file and its build would provide."""

    properties: dict[str, str] = field(default_factory=dict)
    # Folders that hold the suite's base classes.
    python_path: tuple[Path, ...] = ()
    # The drivers are Python 2.
    python2: bool = False
    # File names match in any case, and compared lines lose their outer white space, as in PySys 1 on Windows.
    windows: bool = False
    # Configuration files for every correlator.
    config: tuple[str, ...] = ()


@dataclass(frozen=True)
class Case:
    """One test."""

    # The suite, a slash, and the test's folder within it.
    name: str
    driver: Path
    input: Path
    reference: Path
    project: Project

    @property
    def suite(self) -> str:
        return self.name.partition("/")[0]


@dataclass(frozen=True)
class Workspace:
    """Where a run writes."""

    root: Path

    @property
    def apama_home(self) -> Path:
        return self.root / "home"

    def tool(self, name: str) -> Path:
        return self.apama_home / "bin" / name

    def build(self, suite: str) -> Path:
        return self.root / "build" / suite

    def output(self, case: Case) -> Path:
        return self.root / "tests" / case.name
