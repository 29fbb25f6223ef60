"""GitHub Actions workflow commands, which become annotations."""

from vaplint.model.findings import Report
from vaplint.model.locations import Location
from vaplint.model.text import printable
from vaplint.report.repository_paths import from_repository_root
from vaplint.report.style import Style, accepted_count, full_text, unread_text


def render(report: Report, style: Style) -> str:
    lines = [_command(f.severity, f.rule, full_text(f), f.location) for f in report.findings]
    for entry in (entry for entry in report.unread if not entry.accepted):
        level = "error" if entry.fails(style.strict) else "warning"
        lines.append(_command(level, "not read", unread_text(entry), entry.location))
    lines += (_command("notice", "notice", printable(n.message), n.location) for n in report.notices)
    if accepted := accepted_count(report.unread):
        lines.append(_command("notice", "not read", accepted))
    if report.assumptions:
        lines.append(_command("notice", "assumed", "\n".join(map(printable, report.assumptions))))
    return "".join(f"{line}\n" for line in lines)


def _command(level: str, title: str, message: str, location: Location | None = None) -> str:
    properties = {}
    if location:
        properties = {
            "file": printable(from_repository_root(location.path)),
            **({"line": str(location.line)} if location.line else {}),
        }
    properties["title"] = f"vaplint {title}"
    encoded = (f"{key}={_escaped(value).replace(':', '%3A').replace(',', '%2C')}" for key, value in properties.items())
    return f"::{level} {','.join(encoded)}::{_escaped(message)}"


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
