"""The command: selects tests, runs them side by side, and reports."""

import argparse
import multiprocessing
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from .case import Workspace
from .execute import Result, execute
from .suites import SUITES, Checkout, find_cases, plain

KNOWN_FAILURES = Path(__file__).parent.with_name("known-failures.txt")
REASON_WIDTH = 300


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description="Runs public Apama test suites on weir. Exits with 1 unless exactly the known failures fail.",
        epilog="Example: %(prog)s --weir ./weir ~/checkouts apama-lambdas Detectors/Drift",
    )
    parser.add_argument("checkouts", type=Path, help="a folder of the suites' repositories, each under its own name")
    parser.add_argument("select", nargs="*", help="run only the tests whose names contain one of these")
    parser.add_argument(
        "--plain", action="store_true", help="the folder is one suite of your own, which needs no build"
    )
    parser.add_argument("--weir", default="weir", help="the binary to test (default: the one on the PATH)")
    parser.add_argument("--out", type=Path, help="where to write (default: a new temporary folder)")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="tests at a time (default: one per CPU)")
    parser.add_argument("--known-failures", type=Path, default=KNOWN_FAILURES, help="the tests expected to fail")
    return parser


def read_known_failures(path: Path) -> set[str]:
    """Returns the names in the file. Indented lines give the evidence, and '#' starts a comment."""
    return {line.strip() for line in path.read_text("utf-8").splitlines() if line and line[0] not in "# \t"}


def _print_totals(results: Sequence[Result], known: set[str]) -> None:
    print(f"\n{'suite':30} {'tests':>6} {'passed':>7} {'failed':>7} {'of which known':>15}")
    suites = sorted({result.case.suite for result in results})
    groups = [(suite, [result for result in results if result.case.suite == suite]) for suite in suites]
    for title, group in [*groups, ("total", results)]:
        failed = {result.case.name for result in group if result.failure}
        print(f"{title:30} {len(group):6} {len(group) - len(failed):7} {len(failed):7} {len(failed & known):15}")


def main() -> int:
    parser = _parser()
    options = parser.parse_intermixed_args()
    checkouts = options.checkouts.resolve()
    workspace = Workspace((options.out or Path(tempfile.mkdtemp(prefix="weir-pysys-"))).resolve())
    if workspace.root.is_relative_to(checkouts):
        parser.error("--out is inside the checkouts, which are never written to")
    try:
        known = read_known_failures(options.known_failures)
        shutil.rmtree(workspace.apama_home, ignore_errors=True)
        subprocess.run([options.weir, "compat", workspace.apama_home / "bin"], check=True, stdout=subprocess.DEVNULL)
        own = Checkout(checkouts.name, checkouts, workspace)
        cases = list(plain(own) if options.plain else find_cases(checkouts, workspace))
    except (OSError, subprocess.CalledProcessError) as error:
        parser.error(str(error))
    if not cases:
        parser.error(f"{checkouts} has no tests; without --plain, it must hold one of {', '.join(SUITES)}")
    for part in options.select:
        if not any(part in case.name for case in cases):
            parser.error(f"no test's name contains {part!r}")
    cases = [case for case in cases if any(part in case.name for part in options.select or [""])]

    results = []
    with multiprocessing.get_context("fork").Pool(options.jobs, maxtasksperchild=1) as pool:
        for result in pool.imap_unordered(partial(execute, workspace), cases):
            results.append(result)
            if result.failure:
                label = "known" if result.case.name in known else "FAIL"
                print(f"{label} {result.case.name}: {result.failure[:REASON_WIDTH]}", flush=True)
            elif result.case.name in known:
                print(f"FIXED {result.case.name}: passes, but is listed as a known failure", flush=True)
    _print_totals(results, known)
    print(f"The tests' files are in {workspace.root / 'tests'}", file=sys.stderr)
    return int(any(bool(result.failure) != (result.case.name in known) for result in results))
