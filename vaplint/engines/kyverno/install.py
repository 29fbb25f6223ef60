"""One installation of Kyverno, from its chart values, Deployment and ConfigMap."""

import json
from collections.abc import Mapping
from dataclasses import field, replace
from typing import Any

from vaplint.engines.chart_values import VALUES_UNSEEN, doubt_if_variable, holder_of, is_on, without_empty
from vaplint.engines.kyverno.versions import Versions, of_chart, of_image
from vaplint.kinds.fields import Fields
from vaplint.kinds.matching import read_conditions, read_selector
from vaplint.model.documents import Document, Place, dig
from vaplint.model.locations import Unread
from vaplint.model.matching import Condition, Requirement, Selector, has_placeholder
from vaplint.model.objects import NAMESPACE_NAME_LABEL
from vaplint.model.records import record
from vaplint.model.releases import ChartRelease, merge
from vaplint.model.snapshot import Snapshot
from vaplint.settings.data import read_rules

_TRUE = ("", "1", "t", "true")  # as Go reads a flag; one without a value is on


@record(kw_only=True)
class Install:
    namespace: str
    service: str
    config_name: str
    namespace_selector: Selector
    object_selector: Selector = ()
    conditions: tuple[Condition, ...] = ()
    versions: Versions = field(default_factory=Versions)
    flags: Mapping[str, str] = field(default_factory=dict)  # those of the admission controller
    host_network: bool = False
    release: ChartRelease | None = None
    deployment: Document | None = None
    place: Place | None = None  # None when it is not in the input
    doubt: str = ""
    config_gap: Unread | None = None  # why the selectors and conditions are not known

    def is_on(self, flag: str) -> bool:
        """Says whether a switch is on. One that this version lacks is off."""
        if not self.versions.has(flag):
            return False
        if flag in self.flags:
            return self.flags[flag].lower() in _TRUE
        default = read_rules("kyverno")["switches"][flag].get("on_with")
        return bool(default) and self.versions.has(default)

    @property
    def timeout(self) -> int:
        given = self.flags.get("webhookTimeout", "")
        return int(given) if given.isdecimal() else int(read_rules("kyverno")["timeout"])

    @property
    def doubts(self) -> str:
        """Why its webhooks may not be as predicted."""
        if any(has_placeholder(self.flags.get(flag, "")) for flag in read_rules("kyverno")["switches"]):
            return "one of Kyverno's flags holds a placeholder"
        return self.doubt or (self.config_gap.reason if self.config_gap else "")


def find_install(source: Snapshot) -> Install:
    """Raises InputError."""
    facts = read_rules("kyverno")
    install = Install(
        namespace=facts["namespace"],
        service=facts["service"],
        config_name=facts["config_map"],
        namespace_selector=_excluding(facts["namespace"], *facts["excluded_namespaces"]),
    )
    if release := next((release for release in source.releases if release.chart == "kyverno"), None):
        install = _with_release(install, release)
    for deployment in source.objects.find(["Deployment"], ["kyverno"]):
        if container := _controller_in(deployment):
            install = _with_deployment(install, deployment, container)
    placed = install.place is not None
    for config in source.objects.find(["ConfigMap"], [install.config_name]):
        is_beside = not placed or config.namespace in ("", install.namespace)
        if config.name == install.config_name and is_beside and config.data.get("data"):
            install = _with_config(install, config)
    return install


def _excluding(*names: str) -> Selector:
    return (Requirement(NAMESPACE_NAME_LABEL, "NotIn", names),) if names else ()


def _with_release(install: Install, release: ChartRelease) -> Install:
    versions = of_chart(release.version)
    tag = release.value("admissionController", "container", "image", "tag")
    name = str(release.value("nameOverride") or release.chart)
    full_name = release.value("fullnameOverride") or (
        release.name if name in release.name else f"{release.name}-{name}"
    )
    read = [("config",), ("features",), ("namespaceOverride",), ("admissionController", "featuresOverride")]
    known = all(release.is_known(*keys) for keys in (*read, ("admissionController", "container", "extraArgs")))
    install = replace(
        install,
        namespace=str(release.value("namespaceOverride") or release.namespace or install.namespace),
        service=f"{full_name}-svc",
        config_name=str(release.value("config", "name") or full_name),
        versions=replace(versions, app=of_image(f":{tag}") or versions.app),
        flags=_chart_flags(release, versions),
        host_network=is_on(release, "admissionController", "hostNetwork"),
        release=release,
        place=release.values_place,
        doubt=release.doubt
        or (doubt_if_variable(release, "admissionController.hostNetwork") if known else VALUES_UNSEEN),
    )
    if not is_on(release, "config", "create", default=True):
        reason = f"Kyverno's ConfigMap {install.config_name} is not made by its chart and is not in the input"
        return replace(install, namespace_selector=(), config_gap=Unread(release.document.locate(), reason))
    if versions.chart_has("config.matchConditions"):
        install = replace(install, conditions=read_conditions(holder_of(release, "config", "matchConditions")))
    return _with_chart_selectors(install, release)


def _chart_flags(release: ChartRelease, versions: Versions) -> dict[str, str]:
    features = merge(release.value("features"), release.value("admissionController", "featuresOverride") or {})
    flags = {
        flag: str(value)
        for flag in read_rules("kyverno")["switches"]
        if versions.chart_has(f"features.{flag}") and (value := dig(features, flag, "enabled")) is not None
    }
    # The chart writes these last, and leaves out one whose value is false or empty.
    extra = release.value("admissionController", "container", "extraArgs")
    return flags | {key: str(value) for key, value in (extra if isinstance(extra, dict) else {}).items() if value}


def _with_chart_selectors(install: Install, release: ChartRelease) -> Install:
    versions, place = install.versions, release.place_of("config", "webhooks")
    names = read_rules("kyverno")["excluded_namespaces"] if versions.chart_has("excludes_namespaces") else []
    terms = [{"key": NAMESPACE_NAME_LABEL, "operator": "NotIn", "values": names}] if names else []
    stock, takes_map = {"namespaceSelector": {"matchExpressions": terms}}, versions.chart_has("webhooks_map")
    # Helm merges a map with the chart's default. A list or a null replaces it.
    given = dig(merge({"webhooks": stock if takes_map else [stock]}, release.value("config") or {}), "webhooks")
    own = _excluding(install.namespace) if is_on(release, "config", "excludeKyvernoNamespace", default=True) else ()
    if given and takes_map and isinstance(given, list):
        # Kyverno finds no selector in what the chart makes of a list, not even the one for its own namespace.
        fails = own and not versions.chart_has("renders_webhooks_list")
        reason = "this version of Kyverno's chart does not render with a list in config.webhooks"
        gap = Unread(place.locate(), reason, advice="write it as a map") if fails else None
        return replace(install, namespace_selector=(), config_gap=gap)
    install = _with_selectors(install, place, without_empty(given) if takes_map or isinstance(given, list) else None)
    return replace(install, namespace_selector=(*own, *install.namespace_selector))


def _with_selectors(install: Install, place: Place, value: Any) -> Install:
    """Of a list, only the first entry counts."""
    first = value[0] if isinstance(value, list) and value else value
    selectors = Fields(place, first if isinstance(first, dict) else None)
    return replace(
        install,
        namespace_selector=read_selector(selectors.child("namespaceSelector")),
        object_selector=read_selector(selectors.child("objectSelector")),
    )


def _controller_in(deployment: Document) -> Fields | None:
    """Returns the admission controller's container. Another Deployment's faults are not Kyverno's."""
    containers = dig(deployment.data, "spec", "template", "spec", "containers")
    listed = containers if isinstance(containers, list) else []
    images = [str(dig(entry, "image")).partition("@")[0].rpartition("/")[2].partition(":")[0] for entry in listed]
    if "kyverno" not in images and not (listed and deployment.name == read_rules("kyverno")["deployment"]):
        return None
    at = images.index("kyverno") if "kyverno" in images else 0
    return Fields.of(deployment).child("spec", "template", "spec").children("containers")[at]


def _with_deployment(install: Install, deployment: Document, container: Fields) -> Install:
    facts = read_rules("kyverno")
    env = {entry.text("name"): str(entry.data.get("value") or "") for entry in container.children("env")}
    flags = {flag: env[own["env"]] for flag, own in facts["switches"].items() if env.get(own.get("env"))}
    arguments = (argument.lstrip("-").partition("=") for argument in container.texts("args"))
    namespace = deployment.namespace or install.namespace
    versions = replace(install.versions, app=of_image(container.text("image")) or install.versions.app)
    stock = _excluding(namespace, *(facts["excluded_namespaces"] if versions.has("excludes_namespaces") else ()))
    return replace(
        install,
        namespace=namespace,
        service=env.get("KYVERNO_SVC") or install.service,
        config_name=env.get("INIT_CONFIG") or install.config_name,
        namespace_selector=install.namespace_selector if install.release else stock,
        versions=versions,
        flags=flags | {name: value for name, _, value in arguments},
        deployment=deployment,
        place=Place(deployment),
    )


def _with_config(install: Install, config: Document) -> Install:
    data = Fields.of(config).child("data")
    try:
        webhooks, conditions = (json.loads(data.text(key, "null")) for key in ("webhooks", "matchConditions"))
    except (ValueError, RecursionError):
        raise data.fault("webhooks and matchConditions must hold JSON") from None
    if install.versions.app and isinstance(webhooks, list) == install.versions.has("webhooks_map"):
        webhooks = None  # Kyverno cannot parse the form of another version, and goes on without selectors
    if not install.versions.has("config.matchConditions"):
        conditions = None
    return replace(
        _with_selectors(install, data.place.at("webhooks"), webhooks),
        namespace=config.namespace or install.namespace,
        conditions=read_conditions(Fields(data.place, {"matchConditions": conditions})),
        place=install.place or Place(config),
        config_gap=None,
    )
