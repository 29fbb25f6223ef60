"""Compares each cluster's gates before and after an edit, and says in words what was given up."""

from collections.abc import Iterator, Mapping, Sequence

from vaplint.admission.difference import checks_nothing, given_up
from vaplint.model.cluster import Cluster
from vaplint.model.gates import Gate, GateName, Webhook
from vaplint.model.matching import Requirement, Rule, Writes
from vaplint.model.records import record
from vaplint.model.text import listed
from vaplint.model.tri import NO

_ALL = 1000  # a reviewer needs every name


@record
class Loss:
    cluster: str
    gate: GateName
    writes: tuple[Writes, ...] = ()  # those that it no longer checks
    changes: tuple[str, ...] = ()  # any other way in which it is weaker
    is_total: bool = False  # the gate stays, and checks nothing

    def __str__(self) -> str:
        lost = ["no longer checks " + "; nor ".join(map(_described, self.writes))] if self.writes else []
        return ", and ".join((*self.changes, *lost))


def losses(before: Cluster, after: Cluster | None, skips: Mapping[str, Writes]) -> Iterator[Loss]:
    for name, old_gates in before.gates_by_id.items():
        new_gates = after.gates_by_id.get(name) or _renamed(old_gates[0], before, after) if after else ()
        if len(new_gates) < len(old_gates):
            yield Loss(before.name, name, changes=("no longer exists",))
        for old, new in zip(old_gates, new_gates, strict=False):
            changes = ["fails open"] if old.fails_closed is not NO and new.fails_closed is NO else []
            if isinstance(old, Webhook) and isinstance(new, Webhook) and new.timeout < old.timeout:
                changes.append(f"has {new.timeout} s to answer, and no longer {old.timeout} s")
            writes = given_up(old, new, skips)
            if writes or changes:
                yield Loss(before.name, name, tuple(writes), tuple(changes), checks_nothing(old, writes))


def _renamed(old: Gate, before: Cluster, after: Cluster) -> Sequence[Gate]:
    """An engine may name a webhook after its failure policy."""
    added = (gate for gate in after.gates if gate.id not in before.gates_by_id)
    return [g for g in added if (g.id.kind, g.place.document.name) == (old.id.kind, old.place.document.name)][:1]


def _described(writes: Writes) -> str:
    if writes.condition_fails:
        return f"requests for which `{writes.condition_fails}` is false"
    if writes.namespace_fails:
        return f"anything in namespaces that lack {_term(writes.namespace_fails)}"
    if writes.object_fails:
        return f"objects that lack {_term(writes.object_fails)}"
    words = [_rule(writes.rule) if writes.rule else "anything"]
    words += [f"in {listed(writes.namespaces, _ALL)}"] if writes.namespaces else []
    words += [f"by {listed(writes.users, _ALL, 'or')}"] if writes.users else ["by anyone"] if writes.rule else []
    return " ".join(words)


def _rule(rule: Rule) -> str:
    operations = "writes" if "*" in rule.operations else listed(rule.operations)
    resources = [resource.removesuffix("/*") for resource in rule.resources]
    groups = f" in the API groups {listed((group or 'core' for group in rule.groups), _ALL)}" * ("*" in resources)
    names = f" named {listed(rule.names, _ALL, 'or')}" if rule.names else ""
    return f"{operations} of {listed(resources, _ALL)}{groups}{names}"


def _term(term: Requirement) -> str:
    return f"the label {term.key} {term.operator}" + (f" [{', '.join(term.values)}]" if term.values else "")
