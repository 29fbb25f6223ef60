"""Remedies for a webhook, whether the user wrote it or an engine makes it."""

from collections.abc import Iterator, Sequence

from vaplint.engines import engine_of
from vaplint.engines.webhook_editor import WebhookEditor
from vaplint.model.changes import Remedy
from vaplint.model.gates import Webhook
from vaplint.model.requests import BootRequest
from vaplint.model.tri import NO
from vaplint.remedies import exclusions

_SHORT_TIMEOUTS = (3, 2, 1)


def _editor(webhook: Webhook) -> WebhookEditor | None:
    made = webhook.generated
    return engine_of(made).webhook_editor(webhook, made) if made else WebhookEditor(webhook, webhook.place)


def remedies(webhook: Webhook, requests: Sequence[BootRequest], only_stalls: bool) -> Iterator[Remedy]:
    editor = _editor(webhook)
    if editor is None:
        return
    late = "admitted unchecked" if webhook.fails_closed is NO else "denied"
    for seconds in (seconds for seconds in _SHORT_TIMEOUTS if only_stalls and seconds < webhook.timeout):
        gives_up = f"a request that takes it longer is {late}"
        yield Remedy("timeout", editor.timeout(seconds), f"set its timeout to {seconds} s", gives_up)
    # Excluding the control plane's own leases gives up less than excluding their whole namespace.
    leases_only = all(request.resource == "leases" and request.user for request in requests)
    names, rest = exclusions.split_by_namespace(requests)
    selector, gives_up = editor.namespaces(names), exclusions.unchecked(names, rest, by_sender=True)
    if leases_only:
        changes = editor.conditions(exclusions.excluding_conditions(requests))
        yield Remedy(
            "conditions", changes, "added a matchCondition", exclusions.unchecked((), requests, by_sender=True)
        )
    if selector and not rest:
        yield Remedy("selector", selector, "excluded namespaces in its namespaceSelector", gives_up)
    if selector and rest:
        changes = selector + editor.conditions(exclusions.excluding_conditions(rest))
        yield Remedy(
            "exclude", changes, "excluded the boot requests by namespaceSelector and matchConditions", gives_up
        )
    yield Remedy(
        "conditions", editor.conditions(exclusions.excluding_conditions(rest, names)), "added matchConditions", gives_up
    )
    shortened = editor.timeout(_SHORT_TIMEOUTS[0]) if webhook.timeout > _SHORT_TIMEOUTS[0] else []
    for extra in ([], shortened):
        yield Remedy(
            "ignore",
            editor.ignore() + extra,
            "set failurePolicy: Ignore" + (f" and a timeout of {_SHORT_TIMEOUTS[0]} s" if extra else ""),
            "it admits every request while its pods are down",
            by_name_only="it turns the gate fail-open",
        )
