"""Turns the rules of a ClusterPolicy or a Policy into the rules of Kyverno's webhooks."""

from collections import defaultdict
from collections.abc import Iterator

from vaplint.engines.kyverno.kinds import parse_kind, rules_for
from vaplint.engines.kyverno.versions import Versions
from vaplint.kinds.fields import Fields, UnresolvedField
from vaplint.kinds.matching import OPERATIONS
from vaplint.model.documents import dig
from vaplint.model.matching import Rule, is_unknown_value
from vaplint.settings.data import read_rules

ALL_OPERATIONS = ("CREATE", "UPDATE", "DELETE", "CONNECT")
USER_KEYS = ("subjects", "roles", "clusterRoles")
_OBJECT_KEYS = ("name", "names", "selector", "annotations")
_AUTOGEN = "pod-policies.kyverno.io/autogen-controllers"


def match_entries(rule: Fields, key: str) -> list[Fields]:
    match = rule.child(key)
    return [match, *match.children("any"), *match.children("all")]


def resource_filters(rule: Fields, key: str = "match") -> list[Fields]:
    return [entry.child("resources") for entry in match_entries(rule, key) if entry.child("resources").data]


def operations_of(resources: Fields, default: tuple[str, ...]) -> tuple[str, ...]:
    given = resources.choices("operations", OPERATIONS)
    return ALL_OPERATIONS if "*" in given else given or default


def has_any(fields: Fields, *keys: str) -> bool:
    """An empty selector counts, and an empty list does not."""
    return any(fields.data.get(k) is not None if k.endswith("elector") else fields.data.get(k) for k in keys)


def webhook_rules(policy: Fields, versions: Versions) -> dict[str, list[Rule]]:
    """Returns the policy's rules for the validating and the mutating webhook."""
    rules, controllers = policy.child("spec").children("rules"), _controllers(policy)
    found: dict[str, list[Rule]] = {}
    for phase in sorted({phase for rule in rules for phase in _phases(rule)}):
        default = tuple(read_rules("kyverno")["webhooks"][phase]["operations"])
        found[phase] = []
        for rule in rules:
            # These go into each webhook that the policy has.
            if rule.data.get("generate"):
                kinds = [*_matched(rule, ALL_OPERATIONS, [], versions), *_targets(rule.child("generate"))]
            elif phase in _phases(rule) or dig(rule.data, "validate", "manifests"):
                kinds = _matched(rule, default, controllers, versions)
            else:
                continue
            for kind, operations in kinds:
                found[phase] += rules_for(kind, operations if versions.has("webhook_operations") else default)
    return found


def _phases(rule: Fields) -> Iterator[str]:
    mutate, images = rule.child("mutate"), rule.children("verifyImages")
    on_existing = mutate.data.get("targets") is not None
    checks_images = any(entry.data.get(key) is not False for entry in images for key in ("verifyDigest", "required"))
    if has_any(rule, "validate", "generate") or on_existing or checks_images:
        yield "validate"
    if images or (mutate.data and not on_existing):
        yield "mutate"


def _matched(
    rule: Fields, default: tuple[str, ...], controllers: list[str], versions: Versions
) -> list[tuple[str, tuple[str, ...]]]:
    def kinds_of(resources: Fields) -> tuple[str, ...]:
        kinds = resources.texts("kinds")
        if any(map(is_unknown_value, kinds)):
            raise resources.fault("it holds a placeholder", "kinds", error=UnresolvedField)
        return (*kinds, *(controllers if _names_pods(resources) else ()))

    if (excluded := [e for e in resource_filters(rule, "exclude") if e.texts("kinds")]) and not any(
        map(_names_pods, excluded)
    ):
        controllers = []
    matched: dict[str, set[str]] = defaultdict(set)
    for resources in resource_filters(rule):
        for kind in kinds_of(resources):
            matched[kind].update(operations_of(resources, default))
    # Only an exclusion by kind and operation alone reaches the webhook, and its kind must be spelled the same.
    for entry in rule.child("exclude").children("any") if versions.has("webhook_exclusions") else ():
        resources = entry.child("resources")
        if not (has_any(entry, *USER_KEYS) or has_any(resources, *_OBJECT_KEYS, "namespaces", "namespaceSelector")):
            for kind in kinds_of(resources) or list(matched):
                matched[kind].difference_update(operations_of(resources, ALL_OPERATIONS))
    return [(kind, tuple(sorted(operations))) for kind, operations in matched.items() if operations]


def _targets(generate: Fields) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Kyverno also watches the kinds that a rule generates."""
    for entry in (generate, *generate.children("foreach")):
        for kind in (entry.text("kind"),) if entry.text("kind") else entry.child("cloneList").texts("kinds"):
            yield kind, ("CREATE", "UPDATE", "DELETE")


def _names_pods(resources: Fields) -> bool:
    return any(parse_kind(kind)[2] == "Pod" for kind in resources.texts("kinds"))


def _controllers(policy: Fields) -> list[str]:
    """Returns the kinds to which Kyverno extends the rules about pods. One unfit rule stops that for all."""
    rules, known = policy.child("spec").children("rules"), read_rules("kyverno")["pod_controllers"]
    filters = [entry for rule in rules for key in ("match", "exclude") for entry in resource_filters(rule, key)]
    mutations = [entry for rule in rules for entry in (rule.child("mutate"), *rule.child("mutate").children("foreach"))]
    if (
        any(has_any(entry, "generate", "patchesJson6902") for entry in (*rules, *mutations))
        or any(has_any(e, *_OBJECT_KEYS) or (_names_pods(e) and len(e.texts("kinds")) > 1) for e in filters)
        or not any(kind in (*known, "Pod") for entry in filters for kind in entry.texts("kinds"))
    ):
        return []
    named = policy.place.document.annotations.get(_AUTOGEN, "all")
    return [kind for kind in known if named == "all" or kind in named.split(",")]
