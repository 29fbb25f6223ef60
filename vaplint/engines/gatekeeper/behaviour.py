"""What one version of Gatekeeper does, from `rules/gatekeeper.yaml`."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any

from vaplint.model.records import record
from vaplint.settings.data import read_rules
from vaplint.settings.versions import Version, is_exact, lower_bound, newest_in_range, parse_version, show, version_of

TEMPLATES_FLAG = "default-create-vap-for-templates"
BINDINGS_FLAG = "default-create-vap-binding-for-constraints"
FAILURE_POLICY_FLAG = "default-k8s-native-validation-failure-policy"
SYNC_FLAG = "sync-vap-enforcement-scope"
DRIVER_FLAG = "enable-k8s-native-validation"


@record
class Behaviour:
    generation: str  # none, label or flags
    failure_policy: str
    generate_operation: bool
    dryrun_binds: bool
    kind_in_binding_name: bool
    withdraws_bindings: bool
    driver_off_unbinds: bool
    own_namespace_by_name: bool
    chart_takes_conditions: bool
    flags: Mapping[str, str]


@cache
def behaviour_of(version: Version) -> Behaviour:
    state: dict[str, Any] = {"flags": {}}
    for change in read_rules("gatekeeper")["behaviour"]:
        if lower_bound(change["since"]) <= version:
            state |= {**change, "flags": state["flags"] | change.get("flags", {})}
    del state["since"]
    return Behaviour(**state)


def chart_facts() -> Mapping[str, Any]:
    facts: Mapping[str, Any] = read_rules("gatekeeper")["chart"]
    return facts


def upstream_version(stated: str) -> str:
    """Returns the version or range in a chart's version or a git revision, or "" for a commit."""
    text = re.sub(r"^refs/(tags|heads)/", "", stated.rpartition("+up")[2].strip())
    text = re.sub(r"^release-(\d+\.\d+)$", r"\1.x", text)
    return "" if re.fullmatch(r"[0-9a-f]{7,64}", text) else re.sub(read_rules("gatekeeper")["package_suffix"], "", text)


def resolve_version(stated: str, given: str | None) -> tuple[Version, str]:
    """The version to go by, and the assumption that it rests on, if any."""
    rules = read_rules("gatekeeper")
    known = [version_of(release) for release in rules["releases"]]
    stated = upstream_version(given or stated).removeprefix("=")
    stated = rules["behaves_like"].get(stated.removeprefix("v"), stated)
    if (given or is_exact(stated)) and (version := parse_version(stated)):
        newer = f"Gatekeeper {show(version)} is newer than any known; its behaviour is inferred"
        return version, newer if version[:2] > known[-1][:2] else ""
    if stated and (version := newest_in_range(stated, known)):
        return version, f"Gatekeeper {show(version)}, the newest known in the range {stated}"
    return known[-1], f"Gatekeeper {show(known[-1])}, the newest known (set --gatekeeper-version)"
