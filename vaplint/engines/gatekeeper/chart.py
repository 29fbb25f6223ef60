"""Learns an installation from the values of Gatekeeper's Helm chart, without the chart."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from vaplint.engines.chart_values import doubt_below, doubt_if_variable, doubt_unless_set, holder_of, is_on
from vaplint.engines.gatekeeper.behaviour import Behaviour, behaviour_of, chart_facts, resolve_version
from vaplint.engines.gatekeeper.deployments import EXEMPTIONS, validation_webhook
from vaplint.engines.gatekeeper.install import Install
from vaplint.kinds.matching import read_conditions, read_fails_closed, read_rule, read_selector
from vaplint.model.cluster import Objects
from vaplint.model.gates import Generated, Webhook
from vaplint.model.matching import Match, Requirement, Rule, Selector
from vaplint.model.objects import NAMESPACE_NAME_LABEL, ObjectName, Service, Workload
from vaplint.model.releases import ChartRelease
from vaplint.settings.versions import lower_bound, parse_version, show


def from_release(release: ChartRelease, given: str | None) -> tuple[list[Install], Objects]:
    """The installation as each pod that generates sees it, and the webhooks and backend that the chart installs."""
    facts = chart_facts()
    tag = str(release.value("image", "release") or "")
    version, assumption = resolve_version(tag if parse_version(tag) else release.version, given)
    values = {key: release.value(key) for key in facts["flags"]}
    audit, manager = _generating_pods(release, behaviour_of(version))
    exempting = any(release.value("controllerManager", f"exemptNamespace{s}") for s in ("s", "Prefixes", "Suffixes"))
    install = Install(
        version=version,
        namespace=release.namespace or facts["namespace"],
        flags={facts["flags"][key]: _as_flag(value) for key, value in values.items() if value is not None},
        generates=audit or manager,
        generation_doubt=_generation_doubt(release, behaviour_of(version), manager),
        release=release,
        flags_complete=release.values_complete or all(map(release.is_known, facts["flags"])),
        assumption=assumption,
        attempts=(EXEMPTIONS,) if exempting else (),
    )
    objects = installed_by(release, install)
    name = holder_of(release, "validatingWebhookName").text("validatingWebhookName")
    install = replace(install, webhook=validation_webhook(objects.webhooks, name))
    shared = {flag: value for flag, value in install.flags.items() if flag not in facts["audit_only_flags"]}
    if not manager or shared == install.flags:
        return [install], objects
    return [*([install] if audit else []), replace(install, flags=shared)], objects


def _generating_pods(release: ChartRelease, behaviour: Behaviour) -> tuple[bool, bool]:
    """Says whether the audit pod generates policies, and whether the controller manager does."""
    if not behaviour.generate_operation:
        return True, True
    # The generate operation alone starts no controller.
    reconciles = not all(is_on(release, "audit", f"disable{name}Operation") for name in ("Audit", "Status"))
    audit = (
        reconciles and not is_on(release, "disableAudit") and not is_on(release, "audit", "disableGenerateOperation")
    )
    return audit, not is_on(release, "controllerManager", "disableGenerateOperation", default=True)


def _generation_doubt(release: ChartRelease, behaviour: Behaviour, manager_generates: bool) -> str:
    switches = "disableAudit", *(f"audit.disable{name}Operation" for name in ("Generate", "Audit", "Status"))
    return doubt_if_variable(release, *switches) if behaviour.generate_operation and not manager_generates else ""


def _as_flag(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def installed_by(release: ChartRelease, install: Install) -> Objects:
    facts, place = chart_facts(), release.values_place
    service = Service(ObjectName(install.namespace, facts["service"]), facts["pod_labels"], place)
    labels = holder_of(release, "podLabels").labels("podLabels")
    host_network = is_on(release, "controllerManager", "hostNetwork")
    workload = Workload(
        kind="Deployment",
        name=ObjectName(install.namespace, facts["deployment"]),
        labels={**labels, **facts["pod_labels"], "release": release.name, "heritage": "Helm"},
        place=place,
        host_network=host_network,
        uses_cluster_dns=not host_network,
    )
    ignored: list[str] = []
    for hook, default in (("postInstall", True), ("postUpgrade", False)):
        if is_on(release, hook, "labelNamespace", "enabled", default=default):
            extra = holder_of(release, hook, "labelNamespace", "extraNamespaces").texts("extraNamespaces")
            ignored += [install.namespace, *extra]
    entries = (webhook_facts(entry, release) for entry in facts["webhooks"])
    enabled = [entry for entry in entries if _is_installed(entry, release)]
    return Objects(
        webhooks=tuple(_webhook(entry, release, install, service.name) for entry in enabled),
        services=(service,),
        workloads=(workload,),
        namespace_labels={name: {facts["ignore_label"]: "no-self-managing"} for name in ignored},
    )


def webhook_facts(entry: Mapping[str, Any], release: ChartRelease) -> Mapping[str, Any]:
    """Returns a webhook's entry as it was in the release's version of the chart."""
    version, _ = resolve_version(release.version, None)
    older = (own for own in entry.get("older", ()) if version < lower_bound(own["before"]))
    return {**entry, **next(older, {})}


def _is_installed(entry: Mapping[str, Any], release: ChartRelease) -> bool:
    if "enabled_by" in entry:
        return is_on(release, entry["enabled_by"])
    return not entry.get("absent") and not is_on(release, entry["disabled_by"])


def _webhook(entry: Mapping[str, Any], release: ChartRelease, install: Install, service: ObjectName) -> Webhook:
    name, timeout, url, conditions = (
        entry["values"] + key for key in ("Name", "TimeoutSeconds", "URL", "MatchConditions")
    )
    policy_key, default = entry["failure_policy"]
    fixed = "only_resource" in entry
    conditional = install.behaviour.chart_takes_conditions and not fixed
    seconds = "" if "enabled_by" in entry else str(release.value(timeout))
    remedies: tuple[str, ...] = (
        f"set the chart value {policy_key}: Ignore; what it checks is then admitted while Gatekeeper is down",
        f"exclude the boot requests with the chart values {conditions} or {entry['values']}CustomRules",
    )
    place = release.place_of(timeout if release.value(policy_key) is None and release.value(timeout) else policy_key)
    if "enabled_by" in entry:
        place = release.place_of(entry["enabled_by"])
        remedies = (f"upgrade the chart to {entry['older'][-1]['before']} or later, or unset {entry['enabled_by']}",)
    return Webhook(
        kind=entry["kind"],
        configuration=holder_of(release, name).text(name, entry["configuration"]),
        name=entry["name"],
        match=_match(entry, release, install),
        fails_closed=read_fails_closed(holder_of(release, policy_key), default, policy_key),
        conditions=read_conditions(holder_of(release, conditions), conditions) if conditional else (),
        timeout=int(seconds) if seconds.isdecimal() else entry["timeout"],
        service=None if release.value(url) and not fixed else service,
        place=place,
        generated=Generated(
            by="Gatekeeper",
            version=show(install.version),
            release=release,
            namespace=install.namespace,
            remedies=remedies if conditional else remedies[:1],
            from_chart=True,
        ),
        doubt=release.doubt
        or doubt_unless_set(release, policy_key)
        or doubt_below(release, entry["values"], entry["disabled_by"])
        or doubt_if_variable(release, "controllerManager.hostNetwork"),
    )


def _match(entry: Mapping[str, Any], release: ChartRelease, install: Install) -> Match:
    own: Selector = ()
    if install.behaviour.own_namespace_by_name:
        own = (Requirement(NAMESPACE_NAME_LABEL, "NotIn", (install.namespace,)),)
    if "only_resource" in entry:
        rule = Rule(("CREATE", "UPDATE"), ("",), ("*",), (entry["only_resource"],))
        return Match((rule,), namespace_selector=own, equivalent=False)
    exempt_key, selector_key = entry["values"] + "ExemptNamespacesLabels", entry["values"] + "ObjectSelector"
    exempt = holder_of(release, exempt_key).child(exempt_key)
    return Match(
        rules=_rules(entry, release),
        namespace_selector=(
            Requirement(chart_facts()["ignore_label"], "DoesNotExist"),
            *own,
            *(Requirement(key, "NotIn", exempt.texts(key)) for key in exempt.data),
        ),
        object_selector=read_selector(holder_of(release, selector_key).child(selector_key)),
        equivalent=False,
    )


def _rules(entry: Mapping[str, Any], release: ChartRelease) -> tuple[Rule, ...]:
    custom, listed, scope = (entry["values"] + key for key in ("CustomRules", "SubResources", "Scope"))
    if release.value(custom):
        return tuple(map(read_rule, holder_of(release, custom).children(custom)))
    extra = [operation for key, operation in entry.get("extra_operations", {}).items() if is_on(release, key)]
    given = release.value(listed) is not None
    subresources = holder_of(release, listed).texts(listed) if given else chart_facts()["subresources"]
    in_scope = holder_of(release, scope).choice(scope, ("*", "Cluster", "Namespaced"), "*")
    return (Rule(("CREATE", "UPDATE", *extra), ("*",), ("*",), ("*", *subresources), in_scope),)


def stock_match(namespace: str) -> Match:
    """The validating webhook of an installation that is not in the input."""
    facts = chart_facts()
    return Match(
        rules=(Rule(("CREATE", "UPDATE"), ("*",), ("*",), ("*", *facts["subresources"])),),
        namespace_selector=(
            Requirement(facts["ignore_label"], "DoesNotExist"),
            Requirement(NAMESPACE_NAME_LABEL, "NotIn", (namespace,)),
        ),
        equivalent=False,
    )
