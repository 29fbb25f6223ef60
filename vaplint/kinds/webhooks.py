"""Validating- and MutatingWebhookConfigurations."""

import re

from vaplint.kinds.fields import Fields
from vaplint.kinds.matching import MATCH_KEYS, read_conditions, read_fails_closed, read_match
from vaplint.model.gates import HTTPS_PORT, Webhook
from vaplint.model.locations import Unread
from vaplint.model.objects import ObjectName
from vaplint.model.tri import NO, Tri

# kubebuilder writes this, for a kustomization to replace.
SCAFFOLD_SERVICE = ObjectName("system", "webhook-service")
_REQUIRED_KEYS = {"sideEffects", "admissionReviewVersions"}  # a patch seldom has both
_SERVICE_URL = re.compile(r"https://([\w-]+)\.([\w-]+)\.svc(?:\.cluster\.local\.?)?(?::(\d{1,5}))?(?:[:/]|$)")


def read_webhooks(fields: Fields) -> list[Webhook]:
    fields.refuse_misspellings("webhooks")
    return [webhook for entry in fields.children("webhooks") if (webhook := _webhook(entry))]


def awaiting_rules(fields: Fields) -> Unread | None:
    """The controllers of Knative, Tekton and sigstore are installed with webhooks whose rules they write later."""
    document = fields.place.document
    # An object from a cluster has the rules that it really has.
    for entry in () if document.stored else fields.children("webhooks"):
        is_whole = entry.data.keys() >= {"clientConfig", *_REQUIRED_KEYS}
        if is_whole and "rules" not in entry.data and _fails_closed(entry) is not NO:
            name = document.name or f"this {document.kind}"
            reason = f"{name} fails closed and has no rules, which its controller may add at run time"
            return Unread(entry.place.locate(), reason, advice="check the cluster with --cluster")
    return None


def _webhook(fields: Fields) -> Webhook | None:
    document = fields.place.document
    fields.refuse_misspellings(
        "rules", "clientConfig", "failurePolicy", "timeoutSeconds", "matchConditions", *MATCH_KEYS
    )
    beta = _is_beta(fields)
    match = read_match(fields, "rules", "Exact" if beta else "Equivalent")
    fails_closed = _fails_closed(fields)
    client = fields.child("clientConfig")
    client.refuse_misspellings("service", "url")
    if not client.child("service").present and not client.text("url"):
        if match.rules and fields.data.keys() >= _REQUIRED_KEYS:
            raise fields.fault("clientConfig needs a service or a url", "clientConfig")
        return None  # a patch fragment
    if not match.rules:
        return None
    service = read_service_reference(client)
    return Webhook(
        kind=document.kind,
        configuration=document.name,
        name=fields.required("name"),
        match=match,
        fails_closed=fails_closed,
        conditions=read_conditions(fields),
        timeout=fields.optional("timeoutSeconds", int) or (30 if beta else 10),
        service=service,
        port=read_port(client),
        place=fields.place,
        document=document,
        doubt="it is a scaffold that a kustomization will change" if service == SCAFFOLD_SERVICE else "",
    )


def _is_beta(fields: Fields) -> bool:
    return fields.place.document.api_version.endswith("/v1beta1")


def _fails_closed(fields: Fields) -> Tri:
    return read_fails_closed(fields, "Ignore" if _is_beta(fields) else "Fail")


def read_port(client: Fields) -> int:
    in_cluster = _SERVICE_URL.match(client.text("url"))
    port = int(in_cluster[3]) if in_cluster and in_cluster[3] else client.child("service").data.get("port")
    return port if isinstance(port, int) else HTTPS_PORT


def read_service_reference(client: Fields) -> ObjectName | None:
    service = client.child("service")
    if service.present:
        return ObjectName(service.text("namespace"), service.text("name"))
    in_cluster = _SERVICE_URL.match(client.text("url"))
    return ObjectName(in_cluster[2], in_cluster[1]) if in_cluster else None
