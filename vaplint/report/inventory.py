"""What each cluster gets and by which way, and what became of every other file that shows a gate."""

import json
import os
from collections.abc import Iterator, Sequence
from typing import Any

from vaplint.lint import Run
from vaplint.model.cluster import Cluster
from vaplint.model.gates import Gate
from vaplint.model.locations import Location
from vaplint.model.snapshot import Step
from vaplint.model.text import counted, printable
from vaplint.report.as_json import SCHEMA_VERSION, gate_json, location_json, unread_json
from vaplint.sources.files import is_within

Data = dict[str, Any]


def inventory(run: Run) -> Data:
    clusters = [analysis.cluster for analysis in run.analyses]
    return {
        "schema_version": SCHEMA_VERSION,
        "clusters": list(map(_cluster, clusters)),
        "files": [whereabouts(run, path, shown) for path, shown in run.loaded.gate_files.items()],
        "not_applied": [{**location_json(entry.location), "reason": entry.reason} for entry in run.report.not_applied],
        "unread": list(map(unread_json, run.report.unread)),
    }


def _cluster(cluster: Cluster) -> Data:
    snapshot = cluster.snapshot
    named = (delivery for delivery in snapshot.deliveries if delivery.chain[-1].place)
    states = {(delivery.chain[-1].label, delivery.chain[-1].place): delivery for delivery in named}
    read = {
        (delivery.chain[-1].label, delivery.chain[-1].place) for delivery in snapshot.deliveries if delivery.is_read
    }
    return {
        "name": cluster.name,
        "reason": snapshot.reason,
        "applied": not snapshot.doubt,
        "distributions": cluster.distributions,
        "kubernetes_version": cluster.kubernetes_version,
        "gates": [_gate(gate, cluster) for gate in cluster.gates],
        "sources": [
            {
                **_step(delivery.chain[-1]),
                "state": "not read" if key not in read else "not applied" if snapshot.doubt else "judged",
            }
            for key, delivery in states.items()
        ],
    }


def _gate(gate: Gate, cluster: Cluster) -> Data:
    return {
        "gate": gate_json(gate.id),
        "location": location_json(gate.place.locate()),
        "generated_by": gate.generated.by if gate.generated else "",
        "chain": list(map(_step, cluster.snapshot.chain_to(gate.place.document))),
    }


def _step(step: Step) -> Data:
    return {"deployer": step.label, **(location_json(step.place.locate()) if step.place else {})}


def whereabouts(run: Run, path: str, shown: str) -> Data:
    """Returns where a file went, or why it went nowhere. `path` is absolute."""
    snapshots = [analysis.cluster.snapshot for analysis in run.analyses]
    chains = [
        {"name": snapshot.name, "chain": list(map(_step, delivery.chain))}
        for snapshot in snapshots
        if not snapshot.doubt and path in snapshot.paths
        for delivery in snapshot.deliveries
        if path in delivery.paths
    ]
    unread = [entry for entry in run.report.unread if os.path.realpath(entry.location.path) == path]
    failed = (d for s in snapshots for d in s.deliveries if path in d.paths and not d.is_read)
    reasons = (reason for folder, reason in run.loaded.unused.items() if is_within(path, folder))
    if any(entry.shows_gate or not chains for entry in unread):
        state, reason = "not read", "; ".join(dict.fromkeys(entry.reason for entry in unread))
    elif delivery := next(failed, None):
        state, reason = "not read", f"{delivery.chain[-1].label} could not be rendered"
    elif chains:
        state, reason = "judged", ""
    else:
        other = "it is outside the paths that were checked, or is not a kind of file that holds manifests"
        state, reason = "not applied", run.loaded.unused.get(path) or next(reasons, other)
    return {"path": shown, "state": state, "reason": reason, "clusters": chains}


def as_json(data: Data) -> str:
    return json.dumps(data, indent=2) + "\n"


def inventory_text(data: Data) -> str:
    lines = [line for cluster in data["clusters"] for line in (*_cluster_lines(cluster), "")]
    lines += (f"not applied: {_place(entry)}: {entry['reason']}" for entry in data["not_applied"])
    for entry in data["unread"]:
        advice = f" ({entry['advice']})" if entry["advice"] else ""
        lines.append(f"{'broken' if entry['broken'] else 'not read'}: {_place(entry)}: {entry['reason']}{advice}")
    return "\n".join(map(printable, lines)).rstrip("\n") + "\n"


def whereabouts_text(data: Data) -> str:
    lines = [f"{data['path']}: {data['state']}" + (f": {data['reason']}" if data["reason"] else "")]
    for cluster in data["clusters"]:
        lines += (f"  in {_title(cluster['name'])}", *_chain_lines(cluster["chain"]))
    return "\n".join(map(printable, lines)) + "\n"


def _title(name: str) -> str:
    return f"cluster {name}" if name else "the unnamed cluster"


def _cluster_lines(cluster: Data) -> Iterator[str]:
    distributions = ", ".join(cluster["distributions"]) or "no distribution detected"
    facts = f"{distributions}; Kubernetes {cluster['kubernetes_version']}; {counted(len(cluster['gates']), 'gate')}"
    yield f"{_title(cluster['name'])} ({facts})"
    yield f"  why: {cluster['reason']}"
    for entry in cluster["gates"]:
        gate, maker = entry["gate"], f", made by {entry['generated_by']}" if entry["generated_by"] else ""
        name = f"webhook {gate['webhook']} of {gate['name']}" if "webhook" in gate else f"policy {gate['name']}"
        yield f"  {name}{maker}: {_place(entry['location'])}"
        yield from _chain_lines(entry["chain"])


def _chain_lines(chain: Sequence[Data]) -> Iterator[str]:
    for number, step in enumerate(chain):
        yield f"    {'from' if number == 0 else '  ->'} {step['deployer']}" + (
            f" ({_place(step)})" if "path" in step else ""
        )


def _place(entry: Data) -> str:
    return str(Location(entry["path"], entry["line"], object=entry.get("object", "")))
