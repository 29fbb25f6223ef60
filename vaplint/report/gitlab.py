"""GitLab's Code Quality report."""

import hashlib
import json
from collections import Counter
from typing import Any

from vaplint.model.findings import Report
from vaplint.model.locations import Location
from vaplint.model.text import printable
from vaplint.report.repository_paths import from_repository_root
from vaplint.report.style import Style, full_text, identity_of, unread_text


def render(report: Report, style: Style) -> str:
    seen: Counter[str] = Counter()

    def issue(check: str, text: str, severity: str, location: Location, identity: str) -> dict[str, Any]:
        seen[identity] += 1  # GitLab shows only one of the issues that share a fingerprint
        return {
            "type": "issue",
            "check_name": check,
            "description": text,
            "severity": severity,
            "fingerprint": hashlib.sha256(f"{identity} {seen[identity]}".encode(errors="replace")).hexdigest(),
            "location": {"path": from_repository_root(location.path), "lines": {"begin": location.line or 1}},
        }

    issues = [
        issue(
            f.rule, printable(f.message), "critical" if f.severity == "error" else "minor", f.location, identity_of(f)
        )
        | {"content": {"body": full_text(f)}}
        for f in report.findings
    ]
    for entry in (entry for entry in report.unread if not entry.accepted):
        identity = f"{from_repository_root(entry.location.path)} {entry.reason}"
        severity = "major" if entry.fails(style.strict) else "info"
        issues.append(issue("not-read", f"not read: {unread_text(entry)}", severity, entry.location, identity))
    return json.dumps(issues, indent=2) + "\n"
