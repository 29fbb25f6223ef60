"""Learns from log text which gates fail. A denial by a validation or by a webhook that answers is passed over."""

import re
from collections.abc import Iterator
from dataclasses import replace

from vaplint.boot.profiles import boot_request, built_in_profile
from vaplint.engines import ENGINES
from vaplint.model.gates import GateName
from vaplint.model.objects import ObjectName
from vaplint.model.requests import BootRequest
from vaplint.recover.situation import (
    CONVERSION,
    Controller,
    Situation,
    deployer_workloads,
    engine_workloads,
    is_static,
)
from vaplint.settings.data import UPSTREAM, distribution_ids, read_rules

# Chat and ticket systems replace quotes and spaces.
_PLAIN = str.maketrans("\u2018\u2019\u201c\u201d\u201e\u00ab\u00bb\u00a0", "''" + '"' * 5 + " ")
# Loggers add backslashes and doubled quotes as they wrap a message.
_QUOTED = r"""\\*['"]+([^'"\\\n]{1,253})\\*['"]+"""
_POLICY = re.compile(
    rf"(ValidatingAdmissionPolicy|MutatingAdmissionPolicy|policy) {_QUOTED}(?: with binding {_QUOTED})? "
    r"denied request: (?=failed to configure|[^\n]{0,2000}?resulted in error)"
)
_CALL = r"""(?:.{0,60}?Post \\*['"]*https://([\w.-]+))?"""
_WEBHOOK = re.compile(rf"failed calling (?:admission )?webhook {_QUOTED}{_CALL}")
_CONVERSION = re.compile(rf"conversion webhook for ([\w.-]+)/\w+, Kind=(\w+) failed{_CALL}")
_SERVICE = re.compile(r"([\w-]+)\.([\w-]+)\.svc(?:\.[\w.-]+)?")
_TIMEOUT = re.compile(r"deadline exceeded|timeout(?!=)|timed out", re.IGNORECASE)
_OBJECT = re.compile(rf"\b([a-z]+)(?:\.([a-z0-9.-]+))? {_QUOTED} is (?:forbidden|invalid)")


def from_log(text: str, distributions: tuple[str, ...]) -> Situation | None:
    lines = text.translate(_PLAIN).splitlines()
    services: dict[GateName, set[ObjectName]] = {}
    denied: dict[tuple[str, str], str] = {}  # for each resource and group, one object's name
    for line in lines:
        for gate, host in _failures(line):
            service = _SERVICE.fullmatch(host)
            services.setdefault(gate, set()).update([ObjectName(service[2], service[1])] if service else ())
            denied |= {(resource, group): name for resource, group, name in _OBJECT.findall(line)}
    if not services:
        return None
    named = distributions or tuple(
        name for name in distribution_ids() if re.search(rf"\b{name}\[\d+\]|\b{name}project", text)
    )
    quoted = (name for line in lines if "denied" in line for name in re.findall(_QUOTED, line))
    return Situation(
        gates=tuple(sorted(services)),
        services={gate: tuple(sorted(own, key=str)) for gate, own in services.items()},
        controllers=tuple(dict.fromkeys(_generators(services))),
        unconfirmed=tuple(own for owner in read_rules("controllers") for own in deployer_workloads(owner)),
        distributions=named,
        denied=tuple(filter(None, (_request_for(*kind, name, named) for kind, name in denied.items()))),
        guards=tuple(sorted(set(filter(is_static, quoted)))),
    )


def _failures(line: str) -> Iterator[tuple[GateName, str]]:
    """Yields each gate that fails in a line, with the host that was called."""
    for kind, name, _ in _POLICY.findall(line):
        yield GateName("MutatingAdmissionPolicy" if kind == "policy" else kind, name), ""
    # A webhook that fails open does harm only by the time that it takes.
    if "failing open" not in line or _TIMEOUT.search(line):
        yield from ((GateName("", "", name), host) for name, host in _WEBHOOK.findall(line))
    yield from ((GateName(CONVERSION, f"{kind}.{group}"), host) for group, kind, host in _CONVERSION.findall(line))


def _generators(services: dict[GateName, set[ObjectName]]) -> Iterator[Controller]:
    for engine in ENGINES:
        recovery = engine.recovery()
        own = [gate for gate in services if recovery and re.match(recovery.gate_names, gate.webhook or gate.name)]
        namespaces = sorted({service.namespace for gate in own for service in services[gate]})
        for namespace in namespaces or [""] * bool(own):
            yield from engine_workloads(engine, namespace)


def _request_for(resource: str, group: str, name: str, distributions: tuple[str, ...]) -> BootRequest | None:
    """A message names the object alone, so its namespace and sender are those of the boot request that fits best."""
    profiles = [built_in_profile(own) for own in (UPSTREAM, *(distributions or distribution_ids()))]
    requests = (boot_request(entry, profile["id"]) for profile in profiles for entry in profile["requests"])
    alike = [r for r in requests if r.resource == resource and r.group == (group or r.group) and not r.subresource]
    fitting = [r for r in alike if r.name == name] or [
        r for r in alike if not r.name and name.startswith(r.name_prefix)
    ]
    return replace(fitting[0], name=name) if fitting else None
