"""One file for each output format. Each has `render`, and is imported only when it is asked for."""

from importlib import import_module

from vaplint.model.findings import Report
from vaplint.report.style import Style

FORMATS = ("text", "json", "sarif", "github", "junit", "gitlab")
_MODULES = {"json": "as_json"}


def render(report: Report, name: str, style: Style) -> str:
    module = import_module(f"vaplint.report.{_MODULES.get(name, name)}")
    return str(module.render(report, style))
