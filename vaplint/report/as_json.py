"""The report for programs. Fields may be added; none is renamed or removed."""

import json
from typing import Any

from vaplint.model.findings import Blocked, Finding, Report
from vaplint.model.gates import GateName
from vaplint.model.locations import Location, Unread
from vaplint.report.style import Style

SCHEMA_VERSION = 1


def render(report: Report, style: Style) -> str:
    document = {
        "schema_version": SCHEMA_VERSION,
        "findings": [_finding(finding) for finding in report.findings],
        "assumptions": report.assumptions,
        "unread": list(map(unread_json, report.unread)),
        "not_applied": [{**location_json(entry.location), "reason": entry.reason} for entry in report.not_applied],
        "suppressed": [{**_finding(s.finding), "reason": s.reason, "by": s.by} for s in report.suppressed],
        "notices": [{**location_json(notice.location), "message": notice.message} for notice in report.notices],
        "clusters": [
            {"name": c.name, "distributions": c.distributions, "kubernetes_version": c.kubernetes_version}
            for c in report.clusters
        ],
    }
    # Indenting takes the slow encoder, so a large report gets one line.
    large = sum(len(finding.blocked) for finding in report.findings) > 5000
    return json.dumps(document, indent=None if large else 2) + "\n"


def location_json(location: Location) -> dict[str, Any]:
    place = {"path": location.path, "line": location.line, "column": location.column}
    return place | ({"object": location.object} if location.object else {})


def unread_json(entry: Unread) -> dict[str, Any]:
    fields = {"reason": entry.reason, "broken": entry.broken, "advice": entry.advice, "shows_gate": entry.shows_gate}
    return location_json(entry.location) | fields | {"accepted": entry.accepted}


def gate_json(gate: GateName) -> dict[str, str]:
    return {"kind": gate.kind, "name": gate.name, **({"webhook": gate.webhook} if gate.webhook else {})}


def _finding(finding: Finding) -> dict[str, Any]:
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "gate": gate_json(finding.gate),
        "location": location_json(finding.location),
        "message": finding.message,
        "outcome": finding.outcome,
        "when": finding.when,
        "clusters": finding.clusters,
        "blocked": [_blocked(entry) for entry in finding.blocked],
        "cycle": finding.cycle,
        "other_gates": [gate_json(gate) for gate in finding.other_gates],
        "remedies": finding.remedies,
        "notes": finding.notes,
        "chain": [
            {"deployer": link.deployer, **(location_json(link.location) if link.location else {})}
            for link in finding.chain
        ],
        "related": [{"label": own.label, **location_json(own.location)} for own in finding.related],
        "switched_on_by": list(map(location_json, finding.switched_on_by)),
    }


def _blocked(entry: Blocked) -> dict[str, Any]:
    request = entry.request
    return {
        "id": request.id,
        "operation": request.operation,
        "group": request.group,
        "resource": request.path,
        "namespace": request.namespace,
        "name": request.name,
        "impact": request.impact,
        "certainty": entry.certainty,
        "when": request.when,
        "profile": request.profile,
        "effect": request.effect,
        "doubt": request.doubt,
    }
