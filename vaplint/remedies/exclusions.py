"""Ways to leave boot requests out of a gate, in the form that a person would write."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from vaplint.boot.workloads import BACKEND
from vaplint.model.matching import Condition, Rule, Writes
from vaplint.model.requests import BootRequest

# People run their own workloads there, so only the API server's objects in it are excluded.
_SHARED_NAMESPACE = "default"
_ACCOUNTS = "system:serviceaccount:"
# These take in users far beyond the control plane, so each gets a condition of its own.
_BROAD_SENDERS = {
    "*": "boot-resource",
    "system:*": "system-write",
    f"{_ACCOUNTS}*": "network-write",
    f"{_ACCOUNTS}kube-system:*": "controller-write",
}


def split_by_namespace(requests: Sequence[BootRequest]) -> tuple[list[str], list[BootRequest]]:
    """Returns the namespaces to leave out whole, and the requests that this does not cover."""
    names = {r.namespace for r in requests if r.namespace != _SHARED_NAMESPACE or r.profile == BACKEND} - {""}
    return sorted(names), [request for request in requests if request.admission_namespace not in names]


def selector_advice(namespaces: Sequence[str]) -> str:
    return f"add to its namespaceSelector: kubernetes.io/metadata.name NotIn [{', '.join(namespaces)}]"


def is_own_write(request: BootRequest) -> bool:
    """Says whether its sender can be spared in every namespace. A controller that makes users' pods cannot."""
    sender = _sender(request)
    acts_for_users = request.profile == BACKEND or sender.startswith(_ACCOUNTS) or request.resource == "pods"
    return not request.namespace or not (acts_for_users or sender in _BROAD_SENDERS)


def excluding_rules(requests: Sequence[BootRequest]) -> list[Rule]:
    """Returns one rule for the objects whose names are fixed, and for the rest one for each set of operations."""
    by_resource: dict[tuple[str, str], list[BootRequest]] = defaultdict(list)
    for request in requests:
        by_resource[request.group, request.path].append(request)
    merged: dict[tuple[str, ...], list[BootRequest]] = defaultdict(list)
    for own in by_resource.values():
        merged[() if all(request.name for request in own) else _sorted(r.operation for r in own)] += own
    return [
        Rule(
            _sorted(request.operation for request in own),
            _sorted(request.group for request in own),
            ("*",),
            _sorted(request.path for request in own),
            names=() if operations else _sorted(request.name or "" for request in own),
        )
        for operations, own in sorted(merged.items())
    ]


def excluding_conditions(requests: Sequence[BootRequest], namespaces: Sequence[str] = ()) -> dict[Condition, Writes]:
    """Returns matchConditions, each with the writes that it skips. Where the sender is known, only it is spared."""
    conditions = {}
    if namespaces:
        expression = f"!(has(request.namespace) && request.namespace in {list(namespaces)!r})"
        conditions[Condition("not-a-boot-namespace", expression)] = Writes(namespaces=tuple(namespaces))
    groups: dict[str, list[BootRequest]] = defaultdict(list)
    for request in requests:
        groups[_BROAD_SENDERS.get(_sender(request), "")].append(request)
    for name, own in sorted(groups.items()):
        resources = _sorted(request.resource for request in own)
        users = _sorted(sender for sender in map(_sender, own) if sender != "*")
        tests = [f"request.resource.resource in {list(resources)!r}", *([_is_one_of(users)] if users else ())]
        condition = Condition(f"not-a-{name}" if name else "not-the-control-plane", f"!({' && '.join(tests)})")
        rule = Rule(("*",), ("*",), ("*",), tuple(f"{resource}/*" for resource in resources))
        conditions[condition] = Writes(rule=rule, users=users)
    return conditions


def _sender(request: BootRequest) -> str:
    return request.user or f"{request.user_prefix}*"


def _is_one_of(users: Sequence[str]) -> str:
    tests = [f"request.userInfo.username.startsWith({user[:-1]!r})" for user in users if user.endswith("*")]
    if exact := [user for user in users if not user.endswith("*")]:
        tests.append(f"request.userInfo.username in {exact!r}")
    return tests[0] if len(tests) == 1 else f"({' || '.join(tests)})"


def _sorted(words: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(words)))
