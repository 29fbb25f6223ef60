"""Learns from manifests or from a log which gates are at fault, and what would put them back."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from vaplint.checks import findings_for
from vaplint.engines import ENGINES, engine_of
from vaplint.engines.engine import Engine
from vaplint.graph import Analysis
from vaplint.model.documents import Document, dig
from vaplint.model.gates import Gate, GateName, Webhook
from vaplint.settings.data import distribution_ids, read_rules

# Loggers add backslashes and doubled quotes as they wrap a message.
_QUOTED = r"""\\*['"]+([^'"\\\n]{1,253})\\*['"]+"""
_POLICY = re.compile(
    rf"(ValidatingAdmissionPolicy|MutatingAdmissionPolicy|policy) {_QUOTED}(?: with binding {_QUOTED})? "
    r"denied request: (?=failed to configure|[^\n]{0,2000}?resulted in error)"
)
_WEBHOOK = re.compile(rf"failed calling webhook {_QUOTED}")


@dataclass(frozen=True, order=True)
class Controller:
    owner: str
    namespace: str
    workload: str  # kind/name
    replicas: int = 1


@dataclass(frozen=True)
class Situation:
    cluster: str
    gates: tuple[GateName, ...]  # a webhook that only a log names has no kind or configuration
    controllers: tuple[Controller, ...]
    unconfirmed: tuple[Controller, ...]  # they may be there too
    distributions: tuple[str, ...]


def _deployer_workloads(owner: str) -> list[Controller]:
    entry = read_rules("controllers")[owner]
    return [Controller(owner, entry["namespace"], workload) for workload in entry["workloads"]]


def _engine_workloads(engine: Engine, namespace: str = "") -> list[Controller]:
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
    if not faulty:
        return None
    controllers = {controller for gate in faulty for controller in _generators(gate)}
    unconfirmed: list[Controller] = []
    documents = [document for finding in findings if finding.gate in at_fault for document in finding.documents]
    for owner, entry in read_rules("controllers").items():
        declared = any(d for group in entry["groups"] for d in cluster.snapshot.objects.in_group(group))
        if declared or any(_is_marked(document, entry["marks"]) for document in documents):
            controllers.update(_deployer_workloads(owner))
        else:
            unconfirmed += _deployer_workloads(owner)
    names = {GateName(g.kind, g.configuration, g.part_of or g.name) if isinstance(g, Webhook) else g.id for g in faulty}
    return Situation(
        cluster.name, tuple(sorted(names)), tuple(sorted(controllers)), tuple(unconfirmed), cluster.distributions
    )


def _is_marked(document: Document, marks: list[str]) -> bool:
    return any(key.startswith(tuple(marks)) for key in (*document.labels, *document.annotations))


def _generators(gate: Gate) -> Iterator[Controller]:
    made = gate.generated
    if made is None or made.from_chart:
        return
    for document in made.controllers:
        replicas = dig(document.data, "spec", "replicas")
        count = replicas if isinstance(replicas, int) and replicas else 1
        yield Controller(made.by, document.namespace or made.namespace, f"deployment/{document.name}", count)
    yield from () if made.controllers else _engine_workloads(engine_of(made), made.namespace)


def from_log(text: str, distributions: tuple[str, ...]) -> Situation | None:
    """An ordinary denial, by a validation or by a webhook that answers, is no deadlock and is passed over."""
    gates: set[GateName] = set()
    for line in text.replace("\xa0", " ").splitlines():
        for kind, name, _ in _POLICY.findall(line):
            gates.add(GateName("MutatingAdmissionPolicy" if kind == "policy" else kind, name))
        if "failing open" not in line:
            gates.update(GateName("", "", name) for name in _WEBHOOK.findall(line))
    engines = [
        engine
        for engine in ENGINES
        if (recovery := engine.recovery()) and any(re.match(recovery.gate_names, g.webhook or g.name) for g in gates)
    ]
    named = distributions or tuple(
        name for name in distribution_ids() if re.search(rf"\b{name}\[\d+\]|\b{name}project", text)
    )
    controllers = tuple(controller for engine in engines for controller in _engine_workloads(engine))
    deployers = tuple(controller for owner in read_rules("controllers") for controller in _deployer_workloads(owner))
    return Situation("", tuple(sorted(gates)), controllers, deployers, named) if gates else None
