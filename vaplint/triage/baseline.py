"""Accepted findings. An entry names a gate and not a line, and covers nothing worse than it records."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any

from vaplint.model.cluster import Cluster
from vaplint.model.findings import Blocked, Finding
from vaplint.model.gates import GateName
from vaplint.model.locations import Unread
from vaplint.model.snapshot import without_number
from vaplint.settings.data import earlier_rules, rule_ids
from vaplint.settings.validation import load_checked
from vaplint.triage import blind_spots

_MILDEST_FIRST = ("window", "crash-loop", "deadlock")
VERSION = 23
Key = tuple[str, GateName]


class Baseline:
    def __init__(self, data: Mapping[str, Any] | None = None, folder: str = ".") -> None:
        data = data or {"version": VERSION, "findings": ()}
        self._version, self._unread, self._folder = data["version"], data.get("unread", ()), folder
        self._entries: dict[Key, list[Mapping[str, Any]]] = defaultdict(list)
        for entry in data["findings"]:
            self._entries[self._entry_key(entry["rule"], GateName(**entry["gate"]))].append(entry)

    @staticmethod
    def load(path: str) -> "Baseline":
        return Baseline(load_checked(path, "baseline").data, _folder_of(path))

    @property
    def is_older(self) -> bool:
        return bool(self._version < VERSION)

    def with_accepted(self, unread: Sequence[Unread]) -> tuple[Unread, ...]:
        return blind_spots.with_accepted(unread, self._unread, self._folder, self._version)

    def _entry_key(self, rule: str, gate: GateName) -> Key:
        # A policy's share of an engine's webhook is named WEBHOOK/POLICY. Version 1 has wrong names for some webhooks.
        _, is_share, policy = gate.webhook.partition("/")
        return rule, GateName(gate.kind, gate.name, f"/{policy}") if is_share and self._version == 1 else gate

    def covers(
        self, finding: Finding, cluster: Cluster, names: Collection[str], earlier: Callable[[int], list[Finding]]
    ) -> bool:
        """`names` are those of all the clusters of this run.

        `earlier` judges the cluster as it was judged for a format version. Versions 1 and 2 knew fewer requests, and up
        to version 5 the files of tests could decide which requests a cluster makes. Such a baseline cannot record the
        others, so it accepts a gate as long as the earlier judgement shows nothing worse than it records.
        """
        if any(_is_no_worse(finding, entry) for entry in self._own(finding.rule, [finding.gate], cluster, names)):
            return True
        has_earlier_tables = self._version < 3
        if not has_earlier_tables and not (self._version < 6 and cluster.snapshot.with_fixture_data):
            return False
        gates = _gates_of(finding)
        recorded = {rule: self._own(rule, gates, cluster, names) for rule in rule_ids()}
        severities = {entry["severity"] for entries in recorded.values() for entry in entries}
        if not (has_earlier_tables and recorded[finding.rule]) and severities.isdisjoint((finding.severity, "error")):
            return False
        pattern = earlier_rules("undecided_cel")
        conditions = (c for gate in cluster.gates if gate.id in gates for c in gate.conditions)
        was_undecided = has_earlier_tables and any(re.search(pattern, c.expression) for c in conditions)
        compare = _denies_no_more if was_undecided else _is_no_worse
        return all(
            any(compare(then, entry) for entry in self._own(then.rule, _gates_of(then), cluster, names))
            for then in earlier(self._version)
            if not gates.isdisjoint(_gates_of(then)) and (then.rule == finding.rule or recorded[then.rule])
        )

    def _own(
        self, rule: str, gates: Iterable[GateName], cluster: Cluster, names: Collection[str]
    ) -> list[Mapping[str, Any]]:
        entries = [entry for gate in gates for entry in self._entries.get(self._entry_key(rule, gate), ())]
        if self._version < 5:
            # The number after a shared name was that of all clusters before it.
            own = [entry for entry in entries if without_number(entry["cluster"]) == without_number(cluster.name)]
        else:
            own = [entry for entry in entries if entry["cluster"] == cluster.name]
        if not own and self._version <= cluster.snapshot.hidden_until:
            return entries
        if not own and self._version == 1:
            # Clusters were named by their folders alone when this format was written.
            own = [e for e in entries if e["cluster"] in cluster.snapshot.former_names or e["cluster"] not in names]
        return own


def _gates_of(finding: Finding) -> set[GateName]:
    """A cycle may be reported at any of its gates."""
    return {finding.gate, *finding.other_gates}


def _denies_no_more(finding: Finding, entry: Mapping[str, Any]) -> bool:
    return all(_key(blocked) in entry["blocked"] for blocked in finding.blocked)


def _is_no_worse(finding: Finding, entry: Mapping[str, Any]) -> bool:
    return (
        entry["severity"] in (finding.severity, "error")
        and _MILDEST_FIRST.index(finding.outcome) <= _MILDEST_FIRST.index(entry["outcome"])
        and all(entry["blocked"].get(_key(b)) in (b.certainty, "certain") for b in finding.blocked)
    )


def _key(blocked: Blocked) -> str:
    return f"{blocked.request.profile}/{blocked.request.id}"


def _folder_of(path: str) -> str:
    return os.path.dirname(path) or os.curdir


def render_baseline(findings: Iterable[Finding], unread: Iterable[Unread], path: str) -> str:
    """Returns the text of a baseline that will be saved at `path`."""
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
    data = {"version": VERSION, "findings": entries, "unread": blind_spots.recorded(unread, _folder_of(path))}
    return json.dumps(data, indent=1, ensure_ascii=False) + "\n"
