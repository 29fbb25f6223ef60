"""Joins Kyverno's policies and installation. What the input holds wins over a prediction."""

from dataclasses import replace
from functools import partial

from vaplint.engines.kyverno.install import Install, find_install
from vaplint.engines.kyverno.policies import policy_for
from vaplint.engines.kyverno.webhooks import catch_all, describe, webhooks_for
from vaplint.kinds.fields import read_each
from vaplint.model.cluster import Objects
from vaplint.model.documents import Document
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
    if not (documents or registered or any(release.chart == "kyverno" for release in source.releases)):
        return objects
    try:
        install = find_install(source)
    except InputError as error:
        return objects.plus(Objects(unread=(error.as_unread(),)))
    faults: list[Unread] = []
    written = {policy.name for policy in objects.policies}
    for made in read_each(documents, partial(policy_for, install=install), faults):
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
        objects = objects.plus(_predicted(documents, install, faults))
    return objects.plus(Objects(unread=tuple(faults)))


def _predicted(documents: list[Document], install: Install, faults: list[Unread]) -> Objects:
    facts = read_rules("kyverno")
    webhooks = [w for own in read_each(documents, partial(webhooks_for, install=install), faults) for w in own]
    if install.matches_everything and install.place:
        webhooks = catch_all(install, install.place)
    elif install.release and not documents:
        reason = "Kyverno registers webhooks at run time for its policies, and none of those is in the input"
        faults.append(Unread(install.release.document.locate(), reason, advice="check them with it, or use --cluster"))
    if not webhooks:
        return Objects()
    place = install.place or webhooks[0].place
    workload = Workload(
        kind="Deployment",
        name=ObjectName(install.namespace, facts["deployment"]),
        labels=facts["pod_labels"],
        place=place,
        host_network=install.host_network,
        uses_cluster_dns=not install.host_network,
    )
    return Objects(
        webhooks=tuple(webhooks),
        services=(Service(ObjectName(install.namespace, facts["service"]), facts["pod_labels"], place),),
        workloads=(workload,),
        assumptions=() if install.place else ("Kyverno's installation is not in the input; taken as a stock one",),
    )
