"""The suites: where their tests are, and what their builds would have made."""

import shutil
import subprocess
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

from .case import Case, Project, Workspace

SAMPLE_DRIVER = Path(__file__).with_name("sample_driver.py")

# The analytics kit's tests that need more than a correlator and its standard library.
KIT_EXCLUSIONS = {
    "*/Extensions/Prediction/*": "Java and PMML",
    "*_cor_00?p": "persistence",
    "*/Utilities/DataViewer/*": "the scenario service's own protocol",
    "*/ao_cor_026": "the inventory of the vendor's library",
}


@dataclass(frozen=True)
class Checkout:
    suite: str
    path: Path
    workspace: Workspace

    @property
    def build(self) -> Path:
        return self.workspace.build(self.suite)

    def cases(self, top: Path, drivers: Iterable[Path], project: Project) -> Iterator[Case]:
        for driver in sorted(drivers):
            folder = driver.parent
            # Tests in the newer, one-file form keep their input beside the driver.
            inputs = folder if driver.name == "pysystest.py" else folder / "Input"
            yield Case(f"{self.suite}/{folder.relative_to(top)}", driver, inputs, folder / "Reference", project)


def analytics_kit(checkout: Checkout) -> Iterator[Case]:
    # The base class looks for a Windows build of each edition. The build copies the sources and fills in the version.
    built = checkout.build / "Industry Analytics Kit"
    shutil.copytree(checkout.path / "src/apama", built)
    versioning = built / "monitors/objects/VersioningService.mon"
    source = versioning.read_bytes()
    versioning.write_bytes(source.replace(b"${IAK_VERSION}", b"2.3.0.0").replace(b"${IAK_MIN_VERSION}", b"2.0.0.0"))
    for edition in ("Kit", "Kit for Retail", "Kit for Manufacturing", "Kit for Utility"):
        folder = checkout.build / "output/windows" / edition
        folder.mkdir(parents=True)
        (folder / built.name).symlink_to(built)
    root = checkout.build / "tests"
    root.mkdir()
    (root / "tools").symlink_to(checkout.path / "tests/tools")

    # The reference logs come from Apama 5.3 to 10.1, which did not yet log the end of a monitor. The simulator's
    # tests start at a random point of a wave, and a few of those points fail them, so the seed is fixed.
    config = checkout.build / "correlator.yaml"
    config.write_text("correlator: {quietRemovals: true, randomSeed: 1}\n")

    properties = {"root": str(root), "APAMA_LIBRARY_VERSION": ""}
    project = Project(properties, (checkout.path / "tests/src",), python2=True, windows=True, config=(str(config),))
    top = checkout.path / "tests/tests/correctness"
    for case in checkout.cases(top, top.rglob("run.py"), project):
        if not any(fnmatch(case.name, pattern) for pattern in KIT_EXCLUSIONS):
            yield case


def lambdas(checkout: Checkout) -> Iterator[Case]:
    deploy = checkout.workspace.tool("engine_deploy")
    subprocess.run([deploy, "--outputDeployDir", checkout.build, checkout.path / "src"], check=True)
    top = checkout.path / "test"
    project = Project({"TEST_SUBJECT_DIR": str(checkout.build), "UTILS_DIR": str(top / "utils")})
    return checkout.cases(top, top.rglob("run.py"), project)


def samples(checkout: Checkout) -> Iterator[Case]:
    for name in ("dos", "groups", "simple", "streams", "streams-having", "timedwindows", "vwap"):
        folder = checkout.path / "epl" / name
        yield Case(f"{checkout.suite}/epl/{name}", SAMPLE_DRIVER, folder, folder, Project())
    tests = ("epl/hot-redeploy/StoreState", "pysys/Apama_cor_001", "pysys/Apama_cor_002", "pysys/Apama_cor_011")
    yield from checkout.cases(checkout.path, (checkout.path / test / "pysystest.py" for test in tests), Project())


def plain(checkout: Checkout) -> Iterator[Case]:
    """Lists the tests of a suite that needs no build and no properties."""
    drivers = [*checkout.path.rglob("run.py"), *checkout.path.rglob("pysystest.py")]
    return checkout.cases(checkout.path, drivers, Project())


def gha(checkout: Checkout) -> Iterator[Case]:
    top = checkout.path / "test/correctness"
    return checkout.cases(top, top.rglob("run.py"), Project({"appHome": str(checkout.path / "src")}))


# By the name of the repository.
SUITES: dict[str, Callable[[Checkout], Iterator[Case]]] = {
    "apama-industry-analytics-kit": analytics_kit,
    "apama-lambdas": lambdas,
    "apama-samples": samples,
    "apama-epl-functional": plain,
    "apama-gha": gha,
}


def find_cases(checkouts: Path, workspace: Workspace) -> Iterator[Case]:
    """Builds each suite that is in the folder, and lists its tests."""
    for suite, prepare in SUITES.items():
        checkout = Checkout(suite, checkouts / suite, workspace)
        if checkout.path.is_dir():
            shutil.rmtree(checkout.build, ignore_errors=True)
            yield from prepare(checkout)
