"""Runs the drivers of Apama PySys tests against weir's Apama-named tools, with no PySys or Apama installed."""
