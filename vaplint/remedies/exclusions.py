"""Ways to leave boot requests out of a gate, in the form that a person would write."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from vaplint.boot.workloads import BACKEND
from vaplint.model.matching import Condition, Rule
from vaplint.model.requests import BootRequest
from vaplint.model.text import listed

# People run their own workloads there, so only the API server's objects in it are excluded.
_SHARED_NAMESPACE = "default"


def split_by_namespace(requests: Iterable[BootRequest]) -> tuple[list[str], list[BootRequest]]:
    """The namespaces to leave out whole, and the requests that this does not cover."""
    wanted = list(requests)
    names = {r.namespace for r in wanted if r.namespace not in ("", _SHARED_NAMESPACE) or r.profile == BACKEND}
    # For a distribution that the cluster may not be, naming its own API group reads better than its namespace.
    names -= {
        r.namespace for r in wanted if r.guessed and r.group.endswith(".io") and not r.group.endswith("k8s.io")
    } - {r.namespace for r in wanted if not r.guessed}
    names.discard("")
    return sorted(names), [request for request in wanted if request.admission_namespace not in names]


def excluding_rules(requests: Sequence[BootRequest]) -> list[Rule]:
    """One rule for each API group, and by name wherever the names are fixed."""
    by_resource: dict[tuple[str, str], list[BootRequest]] = defaultdict(list)
    for request in requests:
        by_resource[request.group, request.path].append(request)
    merged: dict[tuple[str, tuple[str, ...]], list[BootRequest]] = defaultdict(list)
    for (group, _), own in by_resource.items():
        names = {request.name or "" for request in own}
        merged[group, () if "" in names else tuple(sorted(names))] += own
    return [
        Rule(_sorted(r.operation for r in own), (group,), ("*",), _sorted(r.path for r in own), names=names)
        for (group, names), own in sorted(merged.items())
    ]


def _sorted(words: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(words)))


def _is_control_plane(request: BootRequest) -> bool:
    sender = request.user or request.user_prefix
    return sender.startswith("system:") and sender != "system:"


def _cel_list(words: Iterable[str]) -> str:
    return repr(list(_sorted(words)))


def excluding_conditions(requests: Sequence[BootRequest], namespaces: Sequence[str] = ()) -> list[Condition]:
    """Where the sender is a part of the control plane, only that sender is excluded."""
    conditions = []
    if namespaces:
        expression = f"!(has(request.namespace) && request.namespace in {_cel_list(namespaces)})"
        conditions.append(Condition("not-a-boot-namespace", expression))
    anyone = {request.resource for request in requests if not _is_control_plane(request)}
    if known := [request for request in requests if request.resource not in anyone]:
        users = [
            f"request.userInfo.username.startsWith({p!r})" for p in _sorted(r.user_prefix for r in known if not r.user)
        ]
        if exact := [request.user for request in known if request.user]:
            users.append(f"request.userInfo.username in {_cel_list(exact)}")
        senders = users[0] if len(users) == 1 else f"({' || '.join(users)})"
        expression = f"!(request.resource.resource in {_cel_list(r.resource for r in known)} && {senders})"
        conditions.append(Condition("not-the-control-plane", expression))
    if anyone:
        conditions.append(Condition("not-a-boot-resource", f"!(request.resource.resource in {_cel_list(anyone)})"))
    return conditions


def unchecked(namespaces: Sequence[str], requests: Sequence[BootRequest], *, by_sender: bool = False) -> str:
    """What a gate no longer checks."""
    anyone = [request for request in requests if not by_sender or not _is_control_plane(request)]
    own = [request.resource for request in requests if request.resource not in {r.resource for r in anyone}]
    varying = {request.resource for request in anyone if by_sender or not request.name}
    named = (r.resource if r.resource in varying else f"{r.resource}/{r.name}" for r in anyone)
    parts = [
        f"anything in {listed(namespaces, 9)}" if namespaces else "",
        listed(named, 30),
        f"the control plane's own writes of {listed(own, 30)}" if own else "",
    ]
    return "it no longer checks " + "; nor ".join(filter(None, parts))
