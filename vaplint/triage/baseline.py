"""Accepted findings. An entry names a gate and not a line, and covers nothing worse than it records."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from vaplint.model.findings import Blocked, Finding
from vaplint.model.gates import GateName
from vaplint.model.snapshot import Snapshot
from vaplint.settings.validation import load_checked

_MILDEST_FIRST = ("window", "crash-loop", "deadlock")
VERSION = 2
Key = tuple[str, GateName]


class Baseline:
    def __init__(self, entries: Iterable[Mapping[str, Any]] = (), version: int = VERSION) -> None:
        self._version = version
        self._entries: dict[Key, list[Mapping[str, Any]]] = defaultdict(list)
        for entry in entries:
            self._entries[self._entry_key(entry["rule"], GateName(**entry["gate"]))].append(entry)

    @staticmethod
    def load(path: str) -> "Baseline":
        data = load_checked(path, "baseline").data
        return Baseline(data["findings"], data["version"])

    def _entry_key(self, rule: str, gate: GateName) -> Key:
        # A policy's share of an engine's webhook is named WEBHOOK/POLICY. Version 1 has wrong names for some webhooks.
        _, is_share, policy = gate.webhook.partition("/")
        return rule, GateName(gate.kind, gate.name, f"/{policy}") if is_share and self._version == 1 else gate

    def covers(self, finding: Finding, cluster: Snapshot, names: Collection[str]) -> bool:
        """`names` are those of all the clusters of this run."""
        entries = self._entries.get(self._entry_key(finding.rule, finding.gate), [])
        own = [entry for entry in entries if entry["cluster"] == cluster.name]
        if not own and self._version == 1:
            # Clusters were named by their folders alone when this format was written.
            own = [e for e in entries if e["cluster"] in cluster.former_names or e["cluster"] not in names]
        return any(_is_no_worse(finding, entry) for entry in own)


def _is_no_worse(finding: Finding, entry: Mapping[str, Any]) -> bool:
    return (
        entry["severity"] in (finding.severity, "error")
        and _MILDEST_FIRST.index(finding.outcome) <= _MILDEST_FIRST.index(entry["outcome"])
        and all(entry["blocked"].get(_key(b)) in (b.certainty, "certain") for b in finding.blocked)
    )


def _key(blocked: Blocked) -> str:
    return f"{blocked.request.profile}/{blocked.request.id}"


def render_baseline(findings: Iterable[Finding]) -> str:
    entries = [
        {
            "rule": finding.rule,
            "gate": {"kind": finding.gate.kind, "name": finding.gate.name, "webhook": finding.gate.webhook},
            "cluster": cluster,
            "severity": finding.severity,
            "outcome": finding.outcome,
            "blocked": dict(sorted((_key(blocked), blocked.certainty) for blocked in finding.blocked)),
        }
        for finding in sorted(findings, key=lambda finding: (finding.gate, finding.rule, finding.clusters))
        for cluster in finding.clusters or ("",)
    ]
    return json.dumps({"version": VERSION, "findings": entries}, indent=1, ensure_ascii=False) + "\n"
