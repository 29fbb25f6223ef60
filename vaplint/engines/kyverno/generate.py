"""Joins Kyverno's policies and installation. What the input holds wins over a prediction."""

from dataclasses import replace
from functools import partial

from vaplint.engines.kyverno.install import Install, find_install
from vaplint.engines.kyverno.policies import policy_for
from vaplint.engines.kyverno.webhooks import catch_all, describe, webhooks_for, with_selectors_of_peers
from vaplint.kinds.fields import read_each
from vaplint.model.cluster import Objects
from vaplint.model.documents import Document, Place, dig
from vaplint.model.locations import InputError, Unread
from vaplint.model.objects import ObjectName, Service, Workload
from vaplint.model.snapshot import Snapshot
from vaplint.settings.data import read_rules


def generate(source: Snapshot, objects: Objects) -> Objects:
    facts = read_rules("kyverno")
    kinds = ["ClusterPolicy", "Policy", *facts["cel_policies"]]
    documents = [d for d in source.objects.find(kinds, ["kyverno.io"]) if d.group.endswith("kyverno.io")]
    configurations = {entry["configuration"] for entry in facts["webhooks"].values()}
    registered = any(webhook.configuration in configurations for webhook in objects.webhooks)
    try:
        install = find_install(source)
    except InputError as error:
        return objects.plus(Objects(unread=(error.as_unread(),)))
    faults = [install.config_gap] if install.config_gap else []
    if install.release and not (documents or registered) and install.is_on("autoUpdateWebhooks"):
        reason = "Kyverno registers webhooks at run time for its policies, and none of those is in the input"
        faults.append(Unread(install.release.document.locate(), reason, advice="check them with it, or use --cluster"))
    exceptions = [d for d in source.objects.find(["PolicyException"], ["kyverno.io"]) if d.group == "kyverno.io"]
    written = {policy.name for policy in objects.policies}
    for made in read_each(documents, partial(policy_for, install=install, exceptions=exceptions), faults):
        if install.versions.has("generated_replaces_webhook"):
            documents = [document for document in documents if document is not made.policies[0].place.document]
        if (predicted := made.policies[0]).name not in written:
            objects = objects.plus(made)
            continue
        adopted = (
            replace(p, generated=predicted.generated, place=predicted.place) if p.name == predicted.name else p
            for p in objects.policies
        )
        objects = replace(objects, policies=tuple(adopted))
    if registered:
        generated = describe(install, None)
        webhooks = (
            replace(w, generated=generated) if w.configuration in configurations else w for w in objects.webhooks
        )
        objects = replace(objects, webhooks=tuple(webhooks))
    else:
        objects = objects.plus(_predicted(source, documents, install, faults))
    return objects.plus(Objects(unread=tuple(faults)))


def _predicted(source: Snapshot, documents: list[Document], install: Install, faults: list[Unread]) -> Objects:
    webhooks = [w for own in read_each(documents, partial(webhooks_for, install=install), faults) for w in own]
    if install.versions.has("cel_selectors") and not install.versions.has("cel_selectors_apart"):
        webhooks += list(with_selectors_of_peers(webhooks))
    if install.place and not install.is_on("autoUpdateWebhooks"):
        webhooks = catch_all(install, install.place)
    if not webhooks:
        return Objects()
    return _backend(source, install, install.place or webhooks[0].place).plus(Objects(webhooks=tuple(webhooks)))


def _backend(source: Snapshot, install: Install, place: Place) -> Objects:
    """Returns what serves the webhooks, as far as the input does not hold it."""
    facts, service = read_rules("kyverno"), ObjectName(install.namespace, install.service)
    if install.deployment and any(d.name == service.name for d in source.objects.find(["Service"], [service.name])):
        return Objects()
    own = dig(install.deployment.data, "spec", "template", "spec", "hostNetwork") if install.deployment else None
    host_network = own is True if install.deployment else install.host_network
    workload = Workload(
        kind="Deployment",
        name=ObjectName(install.namespace, install.deployment.name if install.deployment else facts["deployment"]),
        labels=facts["pod_labels"],
        place=place,
        host_network=host_network,
        uses_cluster_dns=not host_network,
    )
    return Objects(
        services=(Service(service, facts["pod_labels"], place),),
        workloads=(workload,),
        assumptions=() if install.place else ("Kyverno's installation is not in the input; taken as a stock one",),
    )
