"""Gives each cluster the files from which its installer makes it, such as `k0sctl.yaml`.

No deployer applies such a file, yet it states the cluster's distribution and version, and may install charts in it.
"""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from vaplint.settings.data import read_rules
from vaplint.sources.capabilities import version_in_file
from vaplint.sources.clusters import Plan
from vaplint.sources.entries import LEFT_OUT
from vaplint.sources.follow import Follower
from vaplint.sources.layout import cluster_named_by, is_common_name, is_fixture
from vaplint.sources.roots import Root
from vaplint.sources.setup import Setup


def with_definitions(plans: Sequence[Plan], roots: Sequence[Root], follower: Follower) -> list[Plan]:
    """A file whose cluster cannot be told is given to none. If it can install charts, it is a cluster of its own."""
    setup = follower.setup
    real = [plan for plan in plans if not plan.doubt]
    candidates = [plan for plan in real if any(root.folders for root in plan.roots)] or real
    held = {plan: {root.entry for root in plan.roots} for plan in plans}
    unshared = (root for root in roots if not all(root.entry in held[plan] for plan in candidates))
    definitions = [replace(root, aside="") for root in unshared if _is_definition(root, setup)]
    if not definitions:
        return list(plans)
    has_others = bool(setup.config.clusters) or any(not plan.is_guess and plan not in candidates for plan in real)
    spokes = _spokes(real)
    owners = {root: spoke for root in definitions if (spoke := _named_by_path(root, spokes))}
    owners |= _owners([root for root in definitions if root not in owners], candidates, has_others)
    homeless = [
        root
        for root in definitions
        if root not in owners
        and not any(root.entry in held[plan] for plan in real)
        and follower.deployers_in(setup.files.index(root.entry.path))
    ]
    moved = {root.entry for root in (*owners, *homeless)}

    def completed(plan: Plan) -> Plan:
        kept = (root for root in plan.roots if not (plan.doubt and root.entry in moved))
        added = (root for root, owner in owners.items() if owner is plan and root.entry not in held.get(plan, ()))
        return replace(plan, roots=(*kept, *added))

    return [*(plan for plan in map(completed, (*plans, *spokes)) if plan.roots), *map(_own_plan, homeless)]


def _is_definition(root: Root, setup: Setup) -> bool:
    entry, rules = root.entry, read_rules("layout")["cluster_definitions"]
    if not entry.is_plain or root.folders or root.aside not in ("", LEFT_OUT) or is_fixture(entry.folders):
        return False
    index = setup.files.index(entry.path)
    return (
        os.path.basename(entry.path) in rules["files"]
        or any(any(index.in_group(group)) for group in rules["groups"] if index.may_hold_group(group))
        or bool(version_in_file(index))
    )


def _spokes(plans: Sequence[Plan]) -> dict[Plan, set[str]]:
    """Returns an empty plan for each cluster that is only a deployer's destination, with the word that names it."""
    names = {name for plan in plans for root in plan.roots for name in root.destinations}
    names -= {"", *(plan.name for plan in plans)}
    return {Plan(name, "a deployer names it as its destination", ()): {name} for name in sorted(names)}


def _owners(definitions: Sequence[Root], plans: Sequence[Plan], has_others: bool) -> dict[Root, Plan]:
    """`has_others` says that the repository has more clusters than these."""
    # A folder tells only when there are other clusters to tell from.
    words = {plan: _words_of(plan) if len(plans) > 1 else {plan.name} for plan in plans}
    owners = {root: plan for root in definitions if (plan := _named_by_path(root, words))}
    if owners or has_others or len(plans) != 1 or not _are_together(definitions):
        return owners
    (only,) = plans
    is_alone = all(root.destinations <= {"", only.name} for root in only.roots)
    return {root: only for root in definitions if is_alone and _may_define(root, only)}


def _named_by_path(root: Root, words: Mapping[Plan, set[str]]) -> Plan | None:
    """Returns the one cluster that has a word of the file's path to itself."""
    stem = os.path.splitext(os.path.basename(root.entry.path))[0]
    # Whole names go first: `prod-eu.yaml` is not the file of `prod` if there is a cluster `prod-eu`.
    for path_words in ({*root.entry.folders, stem}, set(re.split(r"[-_.]", stem))):
        telling = {word for word in path_words if sum(word in own for own in words.values()) == 1}
        named = [plan for plan, own in words.items() if telling & own and _may_define(root, plan)]
        if len(named) == 1:
            return named[0]
    return None


def _words_of(plan: Plan) -> set[str]:
    """Returns the parts of a cluster's name, and the folders of its deployers."""
    folders = (name for root in plan.roots if root.folders for name in root.entry.folders)
    return {name for name in (*plan.name.split("/"), *folders) if name and not is_common_name(name)}


def _may_define(root: Root, plan: Plan) -> bool:
    name = cluster_named_by(root.entry.folders)
    return not name or not plan.name or name in _words_of(plan)


def _are_together(definitions: Iterable[Root]) -> bool:
    """Files below several top folders, or for several environments, define several clusters."""
    return len({(root.entry.folders[:1], cluster_named_by(root.entry.folders)) for root in definitions}) == 1


def _own_plan(root: Root) -> Plan:
    path = "/".join((*root.entry.folders, os.path.basename(root.entry.path)))
    return Plan(path, "an installer makes a cluster from this file", (root,))
