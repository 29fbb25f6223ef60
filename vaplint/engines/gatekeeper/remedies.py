"""Remedies for a policy that Gatekeeper generates. Editing the policy itself is useless."""

from collections.abc import Iterator

from vaplint.engines.chart_values import set_values
from vaplint.engines.gatekeeper.behaviour import (
    BINDINGS_FLAG,
    TEMPLATES_FLAG,
    behaviour_of,
    chart_facts,
    resolve_version,
)
from vaplint.engines.gatekeeper.operator import OPERATOR_GROUP
from vaplint.engines.gatekeeper.operator_editor import flags_off
from vaplint.engines.gatekeeper.templates import CEL_ENGINE
from vaplint.model.changes import Change, Remedy
from vaplint.model.cluster import Cluster
from vaplint.model.documents import Document, Place, dig, value_at
from vaplint.model.gates import BoundPolicy, Generated, live_policies
from vaplint.model.tri import NO
from vaplint.parse import dump_yaml
from vaplint.settings.data import read_rules

_FLAGS = (TEMPLATES_FLAG, BINDINGS_FLAG)


def remedies(gate: BoundPolicy, made: Generated, cluster: Cluster) -> Iterator[Remedy]:
    own = live_policies([gate])
    gates = [policy for policy in cluster.policies if policy.generated and policy.generated.by == made.by]
    siblings = [policy.generated for policy in gates if policy.generated]
    still = _what_enforces(made)
    flag = Remedy(
        "flag",
        _generation_off(made),
        _how_to_turn_off(made),
        f"the API server then enforces no template itself; {still}",
        by_name_only=next((other.unenforced for other in siblings if other.unenforced), ""),
        replaces=live_policies(gates),
    )
    template = Remedy(
        "generate-vap",
        _in_source(gate, made, cluster, "generateVAP", False),
        f"set generateVAP: false in the source of the template's {CEL_ENGINE} entry",
        f"the API server then no longer enforces that template itself; {still}",
        by_name_only=made.unenforced,
        replaces=own,
    )
    if behaviour_of(resolve_version(made.version, None)[0]).generation == "flags":
        if made.source and value_at(gate.place.parent(), "source", "generateVAP") is True:
            yield template  # it wins over the flags
        else:
            yield from (flag, template) if len(siblings) > 1 or made.source is None else (template, flag)
    yield Remedy(
        "ignore",
        _in_source(gate, made, cluster, "failurePolicy", "Ignore"),
        f"set failurePolicy: Ignore in the source of the template's {CEL_ENGINE} entry",
        "the policy then admits while its CRD is unknown, and both it and Gatekeeper's webhook admit on CEL errors",
        by_name_only="it makes Gatekeeper's webhook admit on CEL errors too",
        replaces=own,
    )


def _operator_resource(made: Generated) -> Document | None:
    origin = made.webhook.generated if made.webhook else None
    return origin.source if origin and origin.source and origin.source.group == OPERATOR_GROUP else None


def _how_to_turn_off(made: Generated) -> str:
    if _operator_resource(made):
        return f"set {' and '.join(_FLAGS)} to false in spec.audit.containerArguments of the Gatekeeper resource"
    if made.release:
        return f"set the chart values {' and '.join(_chart_values())} to false"
    pods = " and ".join(sorted({document.name for document in made.controllers})) or "gatekeeper-audit"
    return f"pass --{TEMPLATES_FLAG}=false and --{BINDINGS_FLAG}=false to {pods}"


def _chart_values() -> dict[str, bool]:
    return {key: False for key, flag in chart_facts()["flags"].items() if flag in _FLAGS}


def _what_enforces(made: Generated) -> str:
    if made.unenforced:
        return f"nothing else enforces, since {made.unenforced}"
    if made.webhook is None:
        return "Gatekeeper's webhook, which is not in the input, still enforces; by default it fails open"
    if made.webhook.fails_closed is NO:
        return "Gatekeeper's webhook still enforces, but it fails open while Gatekeeper is down"
    return "Gatekeeper's webhook still enforces, and it fails closed"


def _generation_off(made: Generated) -> list[Change]:
    if resource := _operator_resource(made):
        # The operator would undo a change to its Deployments.
        return flags_off(resource, _FLAGS)
    if made.release:
        return set_values(made.release, _chart_values())
    return [change for deployment in made.controllers for change in _flags_off(deployment)]


def _flags_off(deployment: Document) -> Iterator[Change]:
    keys = ("spec", "template", "spec", "containers")
    index, container = next(
        (i, c) for i, c in enumerate(dig(deployment.data, *keys)) if "gatekeeper" in str(c.get("image"))
    )
    arguments = Place(deployment, (*keys, index, "args"))
    for flag in _FLAGS:
        given = [
            i for i, text in enumerate(container.get("args") or ()) if str(text).lstrip("-").partition("=")[0] == flag
        ]
        # A dump may have left arguments out, so no index is safe there. The last value wins.
        in_place = given and not deployment.live
        yield Change(
            arguments.at(given[-1]) if in_place else arguments, "set" if in_place else "append", f"--{flag}=false"
        )


def _in_source(gate: BoundPolicy, made: Generated, cluster: Cluster, key: str, value: object) -> list[Change]:
    if made.source:
        return [Change(gate.place.parent().at("source", key), "set", value)]
    kind = gate.policy.param_kind.kind if gate.policy.param_kind else ""
    engines = dig(read_rules("gatekeeper-library"), kind, "engines") or []
    if CEL_ENGINE not in engines:
        return []
    entry = f"/spec/targets/0/code/{engines.index(CEL_ENGINE)}"
    # The test fails the build if the library ever reorders its engines.
    operations = [
        {"op": "test", "path": f"{entry}/engine", "value": CEL_ENGINE},
        {"op": "add", "path": f"{entry}/source/{key}", "value": value},
    ]
    patch = {"target": {"kind": "ConstraintTemplate", "name": kind.lower()}, "patch": dump_yaml(operations)}
    return [Change(pointer.at("patches"), "append", patch) for pointer in cluster.snapshot.library_pointers]
