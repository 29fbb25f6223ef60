"""The condition with which Capsule limits a webhook to its users or its administrators."""

import json
from collections.abc import Sequence

from vaplint.kinds.fields import Fields
from vaplint.model.matching import Condition
from vaplint.settings.data import read_rules


def user_conditions(options: Fields, spec: Fields) -> tuple[Condition, ...]:
    """Returns the condition for a webhook's `opts`, or none when the webhook is for everyone."""
    facts = read_rules("capsule")
    for_users, for_administrators = (options.optional(key, bool) for key in ("capsuleUsers", "administrators"))
    if not (for_users or for_administrators):
        return ()
    names: list[str] = []
    groups: list[str] = []
    subjects = spec.children("administrators") if for_administrators else []
    if for_users:
        names += spec.texts("userNames")
        groups += (*facts["user_groups"], *spec.texts("userGroups"))
        subjects += spec.children("users")
    for subject in subjects:
        (groups if subject.text("kind") == "Group" else names).append(subject.required("name"))
    return (Condition(facts["user_condition"], _is_any_of(names, groups)),)


def _is_any_of(names: Sequence[str], groups: Sequence[str]) -> str:
    tests = [f"request.userInfo.username == {json.dumps(name)}" for name in names]
    tests += (f"{json.dumps(group)} in request.userInfo.groups" for group in groups)
    return " || ".join(tests) or "false"
