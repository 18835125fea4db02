#!/usr/bin/env python3
"""Runs public Apama test suites on weir. See README.md."""

import sys

if __name__ == "__main__":
    # Neither this folder nor the checkouts gain any files.
    sys.dont_write_bytecode = True
    from adaptor.cli import main

    sys.exit(main())
