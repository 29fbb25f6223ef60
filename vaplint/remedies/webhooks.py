"""Remedies for a webhook, whether the user wrote it or an engine makes it."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from vaplint.engines import engine_of
from vaplint.engines.webhook_editor import WebhookEditor
from vaplint.model.changes import Change, Remedy
from vaplint.model.gates import Webhook
from vaplint.model.requests import BootRequest
from vaplint.model.text import dotted, listed
from vaplint.model.tri import NO
from vaplint.remedies import exclusions
from vaplint.settings.data import read_rules
from vaplint.settings.versions import lower_bound, version_of

_SHORT_TIMEOUTS = (3, 2, 1)
_ABOUT_WAITING = frozenset(("webhook-stalls-leases", "webhook-timeouts-add-up"))


def remedies(
    webhook: Webhook, requests: Sequence[BootRequest], rules: Collection[str], kubernetes_version: str
) -> Iterator[Remedy]:
    """`rules` are the ids of the rules that the webhook breaks."""
    made = webhook.generated
    editor = engine_of(made).webhook_editor(webhook, made) if made else WebhookEditor(webhook, webhook.place)
    if editor is None:
        return
    only_waits = is_only_slow(rules)
    has_conditions = version_of(kubernetes_version) >= lower_bound(read_rules("kubernetes")["match_conditions_since"])
    found = [
        *(_timeouts(webhook, editor) if only_waits else ()),
        *(_exclusions(editor, requests, has_conditions) if set(rules) != {"webhook-timeouts-add-up"} else ()),
        *(() if only_waits else [_ignore(webhook, editor, "webhook-stalls-leases" in rules)]),
    ]
    for remedy in (remedy for remedy in found if remedy.changes):
        yield replace(remedy, advice=f"{remedy.advice} ({_where(remedy.changes)})") if made else remedy


def is_only_slow(rules: Collection[str]) -> bool:
    """Says whether waiting is the only fault of a webhook that breaks these rules."""
    return _ABOUT_WAITING.issuperset(rules)


def timeouts_by_hand(webhook: Webhook) -> str:
    """Returns the advice for a slow webhook whose timeout no edit can lower."""
    if webhook.timeout > min(_SHORT_TIMEOUTS):
        return "lower its timeout until the wait is under that limit; vaplint knows no setting for it, so try a patch"
    return "lower the timeouts of the other webhooks until the wait is under that limit"


def _timeouts(webhook: Webhook, editor: WebhookEditor) -> Iterator[Remedy]:
    cost = f"a request that takes longer is then {'admitted unchecked' if webhook.fails_closed is NO else 'denied'}"
    for seconds in (seconds for seconds in _SHORT_TIMEOUTS if seconds < webhook.timeout):
        yield Remedy("timeout", editor.timeout(seconds), "lower its timeout until the wait is under that limit", cost)


def _exclusions(editor: WebhookEditor, requests: Sequence[BootRequest], has_conditions: bool) -> Iterator[Remedy]:
    """Yields first what gives up the least: some senders' writes, and only then whole namespaces."""

    def by_conditions(own: Sequence[BootRequest], namespaces: Sequence[str] = ()) -> Remedy:
        skips = exclusions.excluding_conditions(own, namespaces)
        spared = [f"requests in {listed(namespaces, 9)}"] * bool(namespaces)
        spared += [f"the boot requests for {listed(sorted(r.resource for r in own), 6)}"] * bool(own)
        return Remedy(
            "conditions",
            editor.conditions(list(skips)) if has_conditions and skips else [],
            f"add matchConditions that skip {', and '.join(spared)}",
            skips={condition.expression: writes for condition, writes in skips.items()},
        )

    def by_selector(namespaces: Sequence[str]) -> Remedy:
        changes = editor.namespaces(namespaces) if namespaces else []
        return Remedy("selector", changes, exclusions.selector_advice(namespaces))

    names, rest = exclusions.split_by_namespace(requests)
    selector = by_selector(names)
    if names and all(map(exclusions.is_own_write, requests)):
        yield by_conditions(requests)
    if not rest:
        yield selector
    elif selector.changes and (others := by_conditions(rest)).changes:
        changes = [*selector.changes, *others.changes]
        yield Remedy("exclude", changes, f"{selector.advice}, and {others.advice}", skips=others.skips)
    yield by_conditions(rest, names)
    if rest and all(request.admission_namespace for request in rest):
        yield by_selector(sorted({request.admission_namespace or "" for request in requests}))


def _ignore(webhook: Webhook, editor: WebhookEditor, stalls: bool) -> Remedy:
    opened = editor.ignore()
    shortened = editor.timeout(_SHORT_TIMEOUTS[0]) if opened and stalls and webhook.timeout > _SHORT_TIMEOUTS[0] else []
    return Remedy(
        "ignore",
        opened + shortened,
        "set failurePolicy: Ignore" + (f" and a timeout of {_SHORT_TIMEOUTS[0]} s" if shortened else ""),
        "what it checks is then admitted while its pods are down",
        by_name_only="it turns the gate fail-open",
    )


def _where(changes: Sequence[Change]) -> str:
    """Names the fields through which a generated webhook is changed."""

    def field(change: Change) -> str:
        keys = change.place.keys
        if isinstance(change.value, str) and "\n" in change.value:
            keys = (*keys, change.value.partition(":")[0])  # values that are given as text
        ends = takewhile(lambda key: key != "matchExpressions", keys)
        return dotted([key for key in ends if isinstance(key, str)])

    return f"{listed(map(field, changes))} in the {changes[0].place.document.kind or 'values file'}"
