"""Where the samples and resources are."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent.parent
# A wheel holds both folders inside the package; a checkout holds them beside it.
_HOME = PACKAGE if (PACKAGE / "resources").is_dir() else PACKAGE.parent
RESOURCES = _HOME / "resources"
SAMPLES = _HOME / "sample_graphs"
