"""Joins Kubewarden's policies, policy servers and installation. What the input holds wins over a prediction."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from vaplint.engines.controllers import find_controllers
from vaplint.engines.kubewarden.policies import configuration_names, webhook_for
from vaplint.engines.registered import with_registered
from vaplint.kinds.fields import read_each
from vaplint.model.cluster import Objects
from vaplint.model.documents import Document, Place
from vaplint.model.gates import Generated, Webhook
from vaplint.model.locations import Unread
from vaplint.model.objects import Service, Workload
from vaplint.model.releases import ChartRelease
from vaplint.model.snapshot import Snapshot
from vaplint.settings.data import read_rules


def generate(source: Snapshot, objects: Objects, documents: list[Document], release: ChartRelease | None) -> Objects:
    facts = read_rules("kubewarden")
    faults: list[Unread] = []
    controllers = tuple(c.document for c in find_controllers(source.objects, facts["controller_images"], faults))
    registered = [webhook for webhook in objects.webhooks if webhook.name.endswith(facts["webhook_suffix"])]
    namespaces = (
        *(webhook.service.namespace for webhook in registered if webhook.service),
        *(controller.namespace for controller in controllers),
        release.namespace if release else "",
    )
    namespace = next(filter(None, namespaces), "")
    made = Generated(
        by="Kubewarden",
        release=release,
        controllers=controllers,
        namespace=namespace or facts["namespace"],
        remedies=("exclude the boot requests, or set failurePolicy: Ignore, in the Kubewarden policy of that name",),
    )
    policies = [document for document in documents if document.kind in facts["policies"]]
    if release and not policies and not registered:
        reason = "Kubewarden registers webhooks at run time for its policies, and none of those is in the input"
        faults.append(Unread(release.document.locate(), reason, advice="check them with it, or use --cluster"))
    names = {webhook.configuration for webhook in registered}
    declared = [_named_as_in(names, w) for w in read_each(policies, partial(webhook_for, made=made), faults)]
    marked = tuple(replace(w, generated=made) if w in registered else w for w in objects.webhooks)
    objects, predicted = with_registered(source, replace(objects, webhooks=marked), declared)
    assumed = f"Kubewarden's installation is not in the input; it is assumed to be in namespace {made.namespace}"
    notes = Objects(unread=tuple(faults), assumptions=(assumed,) if predicted and not namespace else ())
    return objects.plus(_policy_servers(predicted, documents)).plus(notes)


def _named_as_in(registered: set[str], webhook: Webhook) -> Webhook:
    """Gives the webhook the name under which this cluster's version has registered it."""
    policy = webhook.place.document
    name = next((name for name in configuration_names(policy) if name in registered), webhook.configuration)
    return replace(webhook, configuration=name, name=name + read_rules("kubewarden")["webhook_suffix"])


def _policy_servers(webhooks: Sequence[Webhook], documents: Sequence[Document]) -> Objects:
    """Returns the Service and the Deployment that the controller makes for each policy server in use."""
    facts = read_rules("kubewarden")["server"]
    written = {facts["prefix"] + d.name: Place(d, ("kind",)) for d in documents if d.kind == "PolicyServer"}
    services, workloads = [], []
    for name, caller in {w.service: w.place for w in webhooks if w.service}.items():
        place, labels = written.get(name.name, caller), {"app": facts["label_prefix"] + name.name}
        services.append(Service(name, labels, place))
        workloads.append(Workload(kind="Deployment", name=name, labels=labels, place=place))
    return Objects(services=tuple(services), workloads=tuple(workloads))
