"""Which gates are at fault, and what would put them back, as manifests or a dump show it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from vaplint.checks import findings_for
from vaplint.engines import engine_of
from vaplint.engines.engine import Engine
from vaplint.graph import Analysis
from vaplint.model.documents import Document, dig
from vaplint.model.gates import Gate, GateName, Webhook
from vaplint.model.objects import ObjectName
from vaplint.model.records import record
from vaplint.model.requests import BootRequest
from vaplint.settings.data import read_rules

CONVERSION = "CustomResourceDefinition"  # the kind in the name of a conversion webhook


@dataclass(frozen=True, order=True)
class Controller:
    owner: str
    namespace: str
    workload: str  # kind/name
    replicas: int = 1


@record(kw_only=True)
class Situation:
    cluster: str = ""
    kubernetes_version: str = ""
    distributions: tuple[str, ...]
    gates: tuple[GateName, ...]  # a webhook that only a log names has no kind or configuration
    services: Mapping[GateName, tuple[ObjectName, ...]] = field(default_factory=dict)  # those that do not answer
    controllers: tuple[Controller, ...]
    unconfirmed: tuple[Controller, ...]  # they may be there too
    denied: tuple[BootRequest, ...]  # what to send again as a check
    guards: tuple[str, ...]  # gates from static files that could deny a change to another gate


def is_static(name: str) -> bool:
    """The API server requires this ending of a gate that it loads from a file, and refuses it for any other."""
    return name.endswith(".static.k8s.io")


def deployer_workloads(owner: str) -> list[Controller]:
    entry = read_rules("controllers")[owner]
    return [Controller(owner, entry["namespace"], workload) for workload in entry["workloads"]]


def engine_workloads(engine: Engine, namespace: str = "") -> list[Controller]:
    recovery = engine.recovery()
    if recovery is None:
        return []
    return [Controller(engine.name, namespace or recovery.namespace, workload) for workload in recovery.workloads]


def from_analysis(analysis: Analysis) -> Situation | None:
    """Suppressions and baselines do not count here: the API server does not read them."""
    cluster, findings = analysis.cluster, findings_for(analysis)
    errors = [finding for finding in findings if finding.severity == "error"]
    at_fault = {finding.gate for finding in errors or findings}
    faulty = [gate for gate in cluster.gates if gate.id in at_fault]
    converted = {GateName(CONVERSION, crd.name): crd.conversion for crd in cluster.missing.converted if crd.conversion}
    if not faulty and not converted:
        return None
    controllers = {controller for gate in faulty for controller in _generators(gate)}
    unconfirmed: list[Controller] = []
    documents = [document for finding in findings if finding.gate in at_fault for document in finding.documents]
    for owner, entry in read_rules("controllers").items():
        declared = any(d for group in entry["groups"] for d in cluster.snapshot.objects.in_group(group))
        if declared or any(_is_marked(document, entry["marks"]) for document in documents):
            controllers.update(deployer_workloads(owner))
        else:
            unconfirmed += deployer_workloads(owner)
    names = {GateName(g.kind, g.configuration, g.part_of or g.name) if isinstance(g, Webhook) else g.id for g in faulty}
    worst = (finding.blocked[0].request for finding in errors or findings)
    return Situation(
        cluster=cluster.name,
        kubernetes_version=cluster.kubernetes_version,
        distributions=cluster.distributions,
        gates=tuple(sorted({*names, *converted})),
        services={gate: (service,) for gate, service in converted.items()},
        controllers=tuple(sorted(controllers)),
        unconfirmed=tuple(unconfirmed),
        denied=tuple({str(r): r for r in worst if "*" not in (r.version, r.group, r.resource)}.values()),
        guards=tuple(sorted({gate.id.name for gate in cluster.gates if _guards_gates(gate)})),
    )


def _guards_gates(gate: Gate) -> bool:
    groups = {group for rule in gate.match.rules for group in rule.groups}
    return is_static(gate.id.name) and not groups.isdisjoint(("*", "admissionregistration.k8s.io"))


def _is_marked(document: Document, marks: list[str]) -> bool:
    return any(key.startswith(tuple(marks)) for key in (*document.labels, *document.annotations))


def _generators(gate: Gate) -> Iterator[Controller]:
    made = gate.generated
    if made is None or made.from_chart or made.abandoned:
        return
    for document in made.controllers:
        replicas = dig(document.data, "spec", "replicas")
        count = replicas if isinstance(replicas, int) and replicas else 1
        yield Controller(made.by, document.namespace or made.namespace, f"deployment/{document.name}", count)
    yield from () if made.controllers else engine_workloads(engine_of(made), made.namespace)
