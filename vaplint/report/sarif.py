"""SARIF 2.1.0. A fingerprint names the rule, the gate and the clusters, so it survives moved lines."""

import hashlib
import json
import os
from pathlib import Path
from typing import Any
from urllib.parse import quote

from vaplint.model.findings import Finding, Report, Suppressed
from vaplint.model.locations import Location
from vaplint.model.text import printable
from vaplint.model.version import VERSION
from vaplint.report.style import Style, full_text, unread_text
from vaplint.settings.data import read_rules


def render(report: Report, style: Style) -> str:
    rules = [
        {"id": rule, "shortDescription": {"text": entry["summary"]}, "help": {"text": entry["explanation"]}}
        for rule, entry in read_rules("checks").items()
    ]
    notifications = [
        *(_note("error" if e.broken else "warning", unread_text(e), e.location) for e in report.unread),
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
        "results": [*map(_result, report.findings), *map(_suppressed, report.suppressed)],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _message(text: str) -> dict[str, str]:
    # Brackets would make a link.
    return {"text": text.replace("[", "\\[").replace("]", "\\]")}


def _note(level: str, text: str, location: Location) -> dict[str, Any]:
    return {"level": level, "message": _message(text), "locations": [_location(location)]}


def _location(location: Location) -> dict[str, Any]:
    path = location.path
    uri = Path(path).as_uri() if os.path.isabs(path) else quote(os.fsencode(path))
    region = {"region": {"startLine": location.line, "startColumn": max(location.column, 1)}} if location.line else {}
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, **region}}


def _result(finding: Finding) -> dict[str, Any]:
    gate = finding.gate
    identity = json.dumps([finding.rule, gate.kind, gate.name, gate.webhook, finding.clusters])
    return {
        "ruleId": finding.rule,
        **_note(finding.severity, full_text(finding), finding.location),
        "partialFingerprints": {"vaplint/v1": hashlib.sha256(identity.encode()).hexdigest()},
    }


def _suppressed(entry: Suppressed) -> dict[str, Any]:
    kind = "external" if entry.by == "baseline" else "inSource"
    return {**_result(entry.finding), "suppressions": [{"kind": kind, "justification": entry.reason}]}
