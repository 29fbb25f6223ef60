"""Reads the webhooks that a CapsuleConfiguration declares. What the input holds wins over a prediction."""

from dataclasses import replace
from functools import partial

from vaplint.engines.capsule.users import user_conditions
from vaplint.engines.controllers import find_controllers
from vaplint.engines.registered import with_registered
from vaplint.kinds.fields import Fields, read_each
from vaplint.kinds.matching import MATCH_KEYS, read_conditions, read_fails_closed, read_match
from vaplint.kinds.webhooks import read_port, read_service_reference
from vaplint.model.cluster import Objects
from vaplint.model.documents import Document
from vaplint.model.gates import Generated, Webhook
from vaplint.model.locations import Unread
from vaplint.model.snapshot import Snapshot
from vaplint.settings.data import read_rules


def generate(source: Snapshot, objects: Objects, documents: list[Document]) -> Objects:
    facts = read_rules("capsule")
    faults: list[Unread] = []
    controllers = find_controllers(source.objects, facts["controller_images"], faults)
    made = Generated(by="Capsule", controllers=tuple(controller.document for controller in controllers))
    default = facts["configuration"]
    named = {controller.flag("configuration-name") or default for controller in controllers} or {default}
    in_use = {document.name for document in documents} & named
    declared = [
        replace(webhook, doubt=f"Capsule reads the CapsuleConfiguration {min(in_use)}, not this one")
        if in_use and webhook.place.document.name not in in_use
        else webhook
        for own in read_each(documents, partial(_declared, made=made), faults)
        for webhook in own
    ]
    objects, _ = with_registered(source, objects, declared)
    return objects.plus(Objects(unread=tuple(faults)))


def _declared(fields: Fields, made: Generated) -> list[Webhook]:
    spec, document = fields.child("spec"), fields.place.document
    remedies = (
        f"exclude the boot requests in the webhook's entry of CapsuleConfiguration {document.name}",
        "set failurePolicy: Ignore in that entry; what it checks is then admitted while Capsule is down",
    )
    made = replace(made, source=document, remedies=remedies)
    webhooks = []
    for key, kind in read_rules("capsule")["sections"].items():
        section = spec.child("admission", key)
        webhooks += [_webhook(entry, section, kind, spec, made) for entry in section.children("webhooks")]
    return [webhook for webhook in webhooks if webhook.match.rules]


def _webhook(entry: Fields, section: Fields, kind: str, spec: Fields, made: Generated) -> Webhook:
    entry.refuse_misspellings("rules", "failurePolicy", "timeoutSeconds", "matchConditions", *MATCH_KEYS)
    client = section.child("client")
    if not client.child("service").present and not client.text("url"):
        raise section.fault("client needs a service or a url")
    service = read_service_reference(client)
    return Webhook(
        kind=kind,
        configuration=section.required("name"),
        name=entry.required("name"),
        match=read_match(entry, "rules"),
        fails_closed=read_fails_closed(entry),
        conditions=read_conditions(entry) or user_conditions(entry.child("opts"), spec),
        timeout=entry.optional("timeoutSeconds", int) or Webhook.timeout,
        service=service,
        port=read_port(client),
        place=entry.place,
        generated=replace(made, namespace=service.namespace if service else ""),
    )
