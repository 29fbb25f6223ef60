"""SARIF 2.1.0, as GitHub reads it. GitHub ignores suppressions, so a suppressed finding is no result."""

import hashlib
import json
import os
from pathlib import Path
from typing import Any
from urllib.parse import quote

from vaplint.model.findings import Finding, Report
from vaplint.model.locations import Location
from vaplint.model.text import printable
from vaplint.model.version import VERSION
from vaplint.report.repository_paths import from_repository_root
from vaplint.report.style import Style, full_text, identity_of, unread_text
from vaplint.settings.data import read_rules

_MOST_RELATED = 100


def render(report: Report, style: Style) -> str:
    rules = [
        {
            "id": rule,
            "name": rule.title().replace("-", ""),
            "shortDescription": {"text": entry["summary"]},
            "fullDescription": {"text": " ".join(entry["explanation"].partition("\n\n")[0].split())},
            "help": {"text": entry["explanation"], "markdown": entry["explanation"]},
            "properties": {"tags": ["kubernetes", "reliability"]},
        }
        for rule, entry in read_rules("checks").items()
    ]
    notifications = [
        *(
            _note("error" if e.fails(style.strict) else "note" if e.accepted else "warning", unread_text(e), e.location)
            for e in report.unread
        ),
        *(_note("note", printable(notice.message), notice.location) for notice in report.notices),
        *({"level": "note", "message": _message(f"assumed: {printable(text)}")} for text in report.assumptions),
    ]
    run = {
        "tool": {"driver": {"name": "vaplint", "version": VERSION, "rules": rules}},
        "invocations": [
            {
                "executionSuccessful": report.exit_code(style.fail_on, style.strict) != 2,
                "toolExecutionNotifications": notifications,
            }
        ],
        "results": list(map(_result, report.findings)),
        "columnKind": "unicodeCodePoints",
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _message(text: str) -> dict[str, str]:
    # Brackets would make a link.
    return {"text": text.replace("[", "\\[").replace("]", "\\]")}


def _note(level: str, text: str, location: Location) -> dict[str, Any]:
    return {"level": level, "message": _message(text), "locations": [_location(location)]}


def _location(location: Location) -> dict[str, Any]:
    path = from_repository_root(location.path)
    uri = Path(path).as_uri() if os.path.isabs(path) else quote(os.fsencode(path))
    line, column = location.line or 1, location.column or 1
    width = len(location.excerpt.removesuffix("...").lstrip(" -")) or 1
    region = {"startLine": line, "startColumn": column, "endLine": line, "endColumn": column + width}
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}


def _result(finding: Finding) -> dict[str, Any]:
    related: list[dict[str, Any]] = [
        {"id": number, "message": _message(printable(own.label)), **_location(own.location)}
        for number, own in enumerate(finding.related[:_MOST_RELATED], 1)
    ]
    result: dict[str, Any] = {
        "ruleId": finding.rule,
        **_note(finding.severity, full_text(finding), finding.location),
        "relatedLocations": related,
        "partialFingerprints": {"vaplint/v1": hashlib.sha256(identity_of(finding).encode()).hexdigest()},
    }
    # GitHub shows a related location only if the message links to it.
    result["message"]["text"] += "".join(f"\n[{own['message']['text']}]({own['id']})" for own in related)
    return result
