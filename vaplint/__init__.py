"""Finds Kubernetes admission deadlocks before a restart does. docs/usage.md describes this API."""

from vaplint.lint import check
from vaplint.model.config import Options
from vaplint.model.findings import Blocked, Finding, Report
from vaplint.model.locations import InputError, Location, Unread
from vaplint.model.version import VERSION

__version__ = VERSION
__all__ = ["Blocked", "Finding", "InputError", "Location", "Options", "Report", "Unread", "__version__", "check"]
