"""What a policy of policies.kyverno.io puts into its webhook."""

import re
from dataclasses import replace

from vaplint.engines.kyverno.kinds import rules_for
from vaplint.engines.kyverno.rules import ALL_OPERATIONS
from vaplint.engines.kyverno.versions import Versions
from vaplint.kinds.fields import Fields
from vaplint.kinds.matching import read_conditions, read_match
from vaplint.model.documents import dig
from vaplint.model.matching import Condition, Match, Requirement, Rule
from vaplint.model.objects import NAMESPACE_NAME_LABEL
from vaplint.settings.data import read_rules

_STRING = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|//[^\n]*""")
_LOOP_VARIABLE = re.compile(r"\.(?:all|exists|exists_one|filter|map)\(\s*(\w+)\s*,")
_ROOT = re.compile(r"(?<![\w.?])[A-Za-z_]\w*")


def cel_match(policy: Fields, versions: Versions) -> Match:
    """A webhook has no resourceNames and no excluded rules, so Kyverno drops both."""
    document, spec = policy.place.document, policy.child("spec")
    match = read_match(spec.child("matchConstraints"))
    rules = [rule._replace(names=()) for rule in match.rules]
    if read_rules("kyverno")["cel_policies"][document.kind].get("generates"):
        rules = [rule._replace(operations=ALL_OPERATIONS) for rule in rules]
    else:
        rules += autogen_rules(spec)
    match = replace(match, rules=tuple(rules), excluded=())
    if not versions.has("cel_selectors"):
        return replace(match, namespace_selector=(), object_selector=())
    if document.kind.startswith("Namespaced") and versions.has("cel_own_namespace"):
        own = (Requirement(NAMESPACE_NAME_LABEL, "In", (document.namespace,)),)
        return replace(match, namespace_selector=own if document.namespace else ())
    return match


def autogen_rules(spec: Fields) -> list[Rule]:
    """Returns the rules on pod controllers that Kyverno adds to a policy about pods alone."""
    match = read_match(spec.child("matchConstraints"))
    shapes = [(rule.groups, rule.versions, rule.resources, rule.names) for rule in match.rules]
    if match.object_selector or match.excluded or shapes != [(("",), ("v1",), ("pods",), ())]:
        return []
    settings, facts = spec.child("autogen", "podControllers"), read_rules("kyverno")
    named = facts["cel_controllers"] if settings.data.get("controllers") is None else settings.texts("controllers")
    rules = (rule for kind in facts["pod_controllers"] for rule in rules_for(kind, match.rules[0].operations))
    return [rule for rule in rules if rule.resources[0] in named]


def cel_conditions(spec: Fields, versions: Versions) -> tuple[Condition, ...]:
    """One condition that the API server cannot compile makes Kyverno register none."""
    conditions = read_conditions(spec)
    if any(_roots(own.expression).intersection(read_rules("kyverno")["own_cel_names"]) for own in conditions):
        return ()
    if versions.has("cel_drops_namespace_object"):
        conditions = tuple(own for own in conditions if "namespaceObject" not in _roots(own.expression))
    if dig(spec.data, "evaluation", "synchronize", "enabled") and versions.has("cel_conditions_on_create"):
        return tuple(replace(c, expression=f"request.operation != 'CREATE' || ({c.expression})") for c in conditions)
    return conditions


def _roots(expression: str) -> set[str]:
    """Returns the variables and global functions that an expression names."""
    code = re.sub(r"\.\s+", ".", _STRING.sub("''", expression))
    return set(_ROOT.findall(code)) - set(_LOOP_VARIABLE.findall(code))
