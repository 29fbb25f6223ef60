"""One installation of Kyverno, from its chart values, Deployment and ConfigMap."""

import json
from dataclasses import dataclass, replace
from typing import Any

from vaplint.engines.chart_values import VALUES_UNSEEN, holder_of, is_on
from vaplint.kinds.fields import Fields
from vaplint.kinds.matching import read_conditions, read_selector
from vaplint.model.documents import Document, Place
from vaplint.model.matching import Condition, Requirement, Selector
from vaplint.model.objects import NAMESPACE_NAME_LABEL
from vaplint.model.releases import ChartRelease
from vaplint.model.snapshot import Snapshot
from vaplint.settings.data import read_rules
from vaplint.settings.versions import is_exact, lower_bound, parse_version


@dataclass(frozen=True, kw_only=True)
class Install:
    namespace: str
    namespace_selector: Selector
    object_selector: Selector = ()
    conditions: tuple[Condition, ...] = ()
    forces_ignore: bool = False
    generates_policies: bool = True
    matches_everything: bool = False  # autoUpdateWebhooks is off
    excludes_bootstrap: bool = False
    host_network: bool = False
    release: ChartRelease | None = None
    place: Place | None = None  # None when it is not in the input
    doubt: str = ""


def find_install(source: Snapshot) -> Install:
    """Raises InputError."""
    facts = read_rules("kyverno")
    install = Install(
        namespace=facts["namespace"], namespace_selector=_excluding(facts["namespace"], *facts["excluded_namespaces"])
    )
    if release := next((release for release in source.releases if release.chart == "kyverno"), None):
        install = _from_release(release)
    for deployment in source.objects.find(["Deployment"], [facts["deployment"]]):
        if deployment.name == facts["deployment"]:
            install = _with_flags(install, deployment)
    for config in source.objects.find(["ConfigMap"], ["kyverno"]):
        if config.name == "kyverno" and config.text_at("data", "webhooks"):
            install = _with_config(install, config)
    return install


def _excluding(*names: str) -> Selector:
    return (Requirement(NAMESPACE_NAME_LABEL, "NotIn", names),) if names else ()


def _from_release(release: ChartRelease) -> Install:
    facts = read_rules("kyverno")
    version = parse_version(release.version) if is_exact(release.version) else None

    def has(feature: str) -> bool:
        return version is None or version >= lower_bound(facts["since_chart"][feature])

    namespace = str(release.value("namespaceOverride") or release.namespace or facts["namespace"])
    own = _excluding(namespace) if is_on(release, "config", "excludeKyvernoNamespace", default=True) else ()
    given = release.value("config", "webhooks")
    selectors = _selectors(release.place_of("config", "webhooks"), given)
    # Helm merges a map with the chart's default, and replaces a list.
    replaced = isinstance(given, list) or "matchExpressions" in selectors.child("namespaceSelector").data
    default = _excluding(*facts["excluded_namespaces"]) if has("excludes_namespaces") and not replaced else ()
    return Install(
        namespace=namespace,
        namespace_selector=(*own, *default, *read_selector(selectors.child("namespaceSelector"))),
        object_selector=read_selector(selectors.child("objectSelector")),
        conditions=read_conditions(holder_of(release, "config", "matchConditions")),
        forces_ignore=is_on(release, "features", "forceFailurePolicyIgnore", "enabled"),
        generates_policies=is_on(
            release, "features", "generateValidatingAdmissionPolicy", "enabled", default=has("generates_policies")
        ),
        matches_everything=not is_on(release, "features", "autoUpdateWebhooks", "enabled", default=True),
        excludes_bootstrap=is_on(release, "features", "excludeBootstrapResources", "enabled"),
        host_network=is_on(release, "admissionController", "hostNetwork"),
        release=release,
        place=release.values_place,
        doubt=release.doubt
        or ("" if all(map(release.is_known, ("config", "features", "namespaceOverride"))) else VALUES_UNSEEN),
    )


def _selectors(place: Place, value: Any) -> Fields:
    """Older versions take a list, of which the first entry counts."""
    first = value[0] if isinstance(value, list) and value else value
    return Fields(place, first if isinstance(first, dict) else None)


def _with_flags(install: Install, deployment: Document) -> Install:
    containers = Fields.of(deployment).child("spec", "template", "spec").children("containers")
    arguments = (
        argument.lstrip("-").partition("=") for container in containers for argument in container.texts("args")
    )
    flags = {name: value != "false" for name, _, value in arguments}
    namespace = deployment.namespace or install.namespace
    return replace(
        install,
        namespace=namespace,
        namespace_selector=(*install.namespace_selector, *_excluding(namespace)),
        forces_ignore=flags.get("forceFailurePolicyIgnore", False),
        generates_policies=flags.get("generateValidatingAdmissionPolicy", True),
        matches_everything=not flags.get("autoUpdateWebhooks", True),
        excludes_bootstrap=flags.get("excludeBootstrapResources", False),
        place=Place(deployment),
    )


def _with_config(install: Install, config: Document) -> Install:
    data = Fields.of(config).child("data")
    try:
        webhooks, conditions = (json.loads(data.text(key, "null")) for key in ("webhooks", "matchConditions"))
    except (ValueError, RecursionError):
        raise data.fault("webhooks and matchConditions must hold JSON") from None
    selectors = _selectors(data.place.at("webhooks"), webhooks)
    return replace(
        install,
        namespace=config.namespace or install.namespace,
        namespace_selector=read_selector(selectors.child("namespaceSelector")),
        object_selector=read_selector(selectors.child("objectSelector")),
        conditions=read_conditions(Fields(data.place, {"matchConditions": conditions})),
        place=install.place or Place(config),
    )
