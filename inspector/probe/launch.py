"""Starts the probe. Any Python can parse this file, so that one too old can say so."""

import sys

# This folder comes first on the path of a script, and would shadow the project's modules.
if not getattr(sys.flags, "safe_path", False):
    del sys.path[0]

import gc
import os

OLDEST_PYTHON = (3, 11)
PRIVATE_NAME = "_graph_inspector_probe"

if __name__ == "__main__":
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("Graph Inspector needs Python 3.11 or later, but this is Python " + sys.version.split()[0])

    # Until the libraries are imported.
    gc.disable()

    import importlib.util

    spec = importlib.util.spec_from_file_location(
        PRIVATE_NAME, os.path.join(os.path.dirname(__file__), "__init__.py")
    )
    assert spec is not None
    sys.modules[PRIVATE_NAME] = importlib.util.module_from_spec(spec)
    importlib.import_module(PRIVATE_NAME + ".server").serve()
