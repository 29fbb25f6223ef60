"""Learns an installation from the Gatekeeper operator's resource."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from vaplint.engines.gatekeeper.behaviour import chart_facts, resolve_version
from vaplint.engines.gatekeeper.chart import stock_match
from vaplint.engines.gatekeeper.deployments import validation_webhook
from vaplint.engines.gatekeeper.install import VALIDATION_WEBHOOK, Install
from vaplint.kinds.fields import Fields, read_each
from vaplint.kinds.matching import OPERATIONS, read_fails_closed, read_rule, read_selector
from vaplint.model.cluster import Objects
from vaplint.model.documents import Document, Inventory, Place, items_at, text_at, value_at
from vaplint.model.gates import Generated, Webhook
from vaplint.model.locations import Unread
from vaplint.model.matching import Match
from vaplint.model.objects import ObjectName, Service, Workload
from vaplint.settings.data import read_rules
from vaplint.settings.versions import show

OPERATOR_GROUP = "operator.gatekeeper.sh"


def _facts() -> Mapping[str, Any]:
    facts: Mapping[str, Any] = read_rules("gatekeeper")["operator"]
    return facts


def operator_resources(inventory: Inventory) -> list[Document]:
    return [d for d in inventory.in_group(OPERATOR_GROUP) if (d.kind, d.name) == ("Gatekeeper", _facts()["name"])]


def settings_key(resource: Document, webhook: str) -> str:
    """Returns the field of the spec that shapes this webhook, or "" when none does."""
    keys = _facts()["webhooks"][webhook]["settings"]
    present = (key for key in keys if value_at(Place(resource), "spec", key) is not None)
    return str(next(present, keys[-1] if keys else ""))


def from_operator(
    inventory: Inventory, objects: Objects, running: Sequence[Install], given: str | None, faults: list[Unread]
) -> tuple[list[Install], Objects]:
    """Returns the installations, and the objects with those that the operator makes. What is running wins."""
    installs = []
    written = {(webhook.kind, webhook.configuration) for webhook in objects.webhooks}

    def read(fields: Fields) -> tuple[Install, Objects]:
        install = running[0] if running else _install(fields, inventory, given)
        return replace(install, operator=fields.place.document), _installed(fields, install)

    for install, made in read_each(operator_resources(inventory), read, faults):
        # The operator puts back a webhook that is edited, so a change belongs in its resource.
        makers = {(webhook.configuration, webhook.name): webhook.generated for webhook in made.webhooks}
        adopted = (replace(w, generated=w.generated or makers.get((w.configuration, w.name))) for w in objects.webhooks)
        new = tuple(w for w in made.webhooks if (w.kind, w.configuration) not in written)
        objects = replace(objects, webhooks=tuple(adopted))
        objects = objects.plus(Objects(webhooks=new) if running else replace(made, webhooks=new))
        webhook = validation_webhook((*new, *(w for w in objects.webhooks if (w.kind, w.configuration) in written)))
        installs += [replace(own, operator=install.operator, webhook=webhook) for own in running or [install]]
    return installs, objects


def _install(fields: Fields, inventory: Inventory, given: str | None) -> Install:
    namespace, stated = _deployment_of_operator(inventory)
    for subscription in inventory.find(["Subscription"], [_facts()["package"]]):
        # A channel such as "3.17" holds the operator to one minor release of Gatekeeper.
        if re.fullmatch(r"3\.\d+", channel := subscription.text_at("spec", "channel")):
            stated = stated or f"{channel}.x"
    if not namespace:
        on_openshift = any(
            any(inventory.find([kind], _facts()["openshift_signs"])) for kind in ("Gatekeeper", "Subscription")
        )
        namespace = _facts()["openshift_namespace"] if on_openshift else chart_facts()["namespace"]
    version, assumption = resolve_version(stated, given)
    arguments = fields.child("spec", "audit").children("containerArguments")
    flags = {argument.text("name"): argument.text("value", "true") for argument in arguments}
    return Install(version=version, namespace=namespace, flags=flags, assumption=assumption)


def _deployment_of_operator(inventory: Inventory) -> tuple[str, str]:
    """Returns the namespace and the version that the operator's own Deployment gives to Gatekeeper."""
    facts = _facts()
    for document in inventory.find(["Deployment"], [facts["package"]]):
        for container in items_at(Place(document), "spec", "template", "spec", "containers"):
            if facts["package"] in text_at(container, "image"):
                variables = {text_at(entry, "name"): text_at(entry, "value") for entry in items_at(container, "env")}
                on_openshift = document.namespace.startswith(tuple(facts["openshift_signs"]))
                default = facts["openshift_namespace"] if on_openshift else document.namespace
                image = variables.get(facts["image_variable"], "").partition("@")[0].rpartition("/")[2]
                return variables.get(facts["namespace_variable"]) or default, image.partition(":")[2]
    return "", ""


def _installed(fields: Fields, install: Install) -> Objects:
    facts, spec = chart_facts(), fields.child("spec")
    service = Service(ObjectName(install.namespace, facts["service"]), facts["pod_labels"], spec.place)
    name = ObjectName(install.namespace, facts["deployment"])
    enabled = (
        entry for entry in facts["webhooks"] if spec.text(_facts()["webhooks"][entry["name"]]["switch"]) != "Disabled"
    )
    return Objects(
        webhooks=tuple(_webhook(entry, spec, install, service.name) for entry in enabled),
        services=(service,),
        workloads=(Workload(kind="Deployment", name=name, labels=facts["pod_labels"], place=spec.place),),
        namespace_labels={install.namespace: {facts["ignore_label"]: "no-self-managing"}},
    )


def _webhook(entry: Mapping[str, Any], spec: Fields, install: Install, service: ObjectName) -> Webhook:
    resource = spec.place.document
    key = settings_key(resource, entry["name"])
    settings = spec.child(key) if key else Fields(spec.place, None)
    remedies = (
        f"set spec.{key}.failurePolicy: Ignore; what it checks is then admitted while Gatekeeper is down",
        f"exclude the boot requests with spec.{key}.namespaceSelector or spec.{key}.rules",
    )
    return Webhook(
        kind=entry["kind"],
        configuration=entry["configuration"],
        name=entry["name"],
        match=_match(entry, settings, key, install.namespace),
        fails_closed=read_fails_closed(settings, entry["failure_policy"][1]),
        conditions=(),
        timeout=settings.optional("timeoutSeconds", int) or entry["timeout"],
        service=service,
        place=settings.place.at("failurePolicy" if "failurePolicy" in settings.data else "timeoutSeconds"),
        generated=Generated(
            by="Gatekeeper",
            version=show(install.version),
            source=resource,
            namespace=install.namespace,
            remedies=remedies if key else (),
            from_chart=True,
        ),
    )


def _match(entry: Mapping[str, Any], settings: Fields, key: str, namespace: str) -> Match:
    stock = stock_match(namespace)
    rule = stock.rules[0]
    if "only_resource" in entry:
        rule = rule._replace(groups=("",), resources=(entry["only_resource"],))
        return replace(stock, rules=(rule,), namespace_selector=stock.namespace_selector[1:])
    validates = entry["name"] == VALIDATION_WEBHOOK
    operations = settings.choices("operations", OPERATIONS) or rule.operations
    rule = rule._replace(operations=operations, resources=rule.resources if validates else ("*",))
    # The mutating webhook takes every setting of spec.webhook but its rules.
    custom = tuple(map(read_rule, settings.children("rules"))) if validates or key != "webhook" else ()
    selector = settings.child("namespaceSelector")
    terms = read_selector(selector) if selector.present else stock.namespace_selector
    return replace(stock, rules=custom or (rule,), namespace_selector=terms)
