"""Makes sure that each file which shows a gate is judged, not applied or not read. There is no fourth state."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

from vaplint.model.locations import InputError, Location, NotApplied, Notice, Unread
from vaplint.model.snapshot import Snapshot
from vaplint.sources.assemble import Arrivals
from vaplint.sources.chart_commands import commands_in_charts
from vaplint.sources.clusters import NO_DEPLOYER
from vaplint.sources.deployers import DEPLOYER_KINDS, DEPLOYERS, faults_of_deployers
from vaplint.sources.encrypted_objects import encrypted_objects
from vaplint.sources.entries import LEFT_OUT
from vaplint.sources.follow import Follower
from vaplint.sources.kinds import Kinds
from vaplint.sources.layout import is_fixture, is_program_or_template
from vaplint.sources.loose_gates import loose_gates
from vaplint.sources.missing_content import missing_content
from vaplint.sources.nearby_values import nearby_values
from vaplint.sources.packaged_charts import unread_archive, unused_archives
from vaplint.sources.reached_files import ReachedFiles
from vaplint.sources.roots import Root
from vaplint.sources.scripts.selection import ScriptsOf
from vaplint.sources.scripts.unread import script_commands
from vaplint.sources.setup import Setup
from vaplint.sources.walk import Listing
from vaplint.sources.wrapped import ADVICE, marks_of, wrapped_objects
from vaplint.sources.wrapped_deployers import wrapped_deployers

SWITCHED_OFF = "helm does not put out its gate with the values that were found"
_KIND_AS_KEY = re.compile(rb'(?m)^[\s-]*kind *:|"kind" *:')
_VALUES_FILE = re.compile(r"(^|[/._-])values([._-][^/]*)?\.ya?ml$|/values/([^/]+/)*[^/]+\.ya?ml$")


@dataclass
class Account:
    """What became of the files that no snapshot answers for."""

    unread: list[Unread] = field(default_factory=list)
    not_applied: list[NotApplied] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    gate_files: set[str] = field(default_factory=set)
    unused: dict[str, str] = field(default_factory=dict)


def account_for(
    listings: Sequence[Listing],
    roots: Sequence[Root],
    clusters: Sequence[Arrivals],
    snapshots: Sequence[Snapshot],
    scripts_of: ScriptsOf,
    follower: Follower,
) -> Account:
    setup, account = follower.setup, Account()
    jobs = {own.job for cluster in clusters for own in cluster.applied}
    switched_off = _switched_off(clusters)
    applied = frozenset[str]().union(*(snapshot.paths for snapshot in snapshots if not snapshot.doubt)) - switched_off
    reasons = _reasons(roots, clusters, follower) | dict.fromkeys(switched_off, SWITCHED_OFF)
    manifests = [path for listing in listings for path in listing.manifests]
    account.gate_files = set(filter(setup.shows_gate, manifests)).union(*(job.gate_files for job in jobs))
    uses = {path for cluster in clusters for own in cluster.applied for path in own.apply.uses}
    rendered = frozenset[str]().union(*(job.paths for job in jobs if job.runs_tool))
    # A chart that is not applied accounts for its own values files.
    charts = (follower.preparer.jobs(root.entry.apply) for root in roots if root.entry.chart)
    used = rendered.union(uses, *(job.paths for own in charts for job in own))
    evaluated = uses | {root.entry.path for root in roots if root.entry.is_deployer_file}
    consumed = used | evaluated
    for listing in listings:
        account.unread += listing.unread
        account.unused |= listing.skipped
        account.unread += _programs(listing, consumed, setup)
        paths = (*listing.manifests, *listing.others)
        account.unread += (entry for deployer in DEPLOYERS for entry in deployer.unread_in(paths, setup))
        account.unread += _unused_values(listing, used, consumed, follower)
        for path, reason in unused_archives(listing, consumed, roots, follower).items():
            account.unused |= {path: reason} if reason else {}
            account.unread += () if reason else unread_archive(path, follower)
    reached = ReachedFiles(listings, roots, clusters, follower)
    every_manifest = dict.fromkeys(chain(manifests, *(listing.manifests for listing in reached.listings)))
    # A deployer answers for the files that it reads itself.
    searched = [path for path in every_manifest if path not in evaluated and reasons.get(path) != LEFT_OUT]
    account.unread += (entry for path in searched for entry in encrypted_objects(path, setup))
    account.unread += wrapped_deployers(searched, consumed, jobs, clusters, snapshots, setup)
    account.unread += _faults_of_unapplied(roots, applied, setup)
    variants = {root.entry.path for root in roots if root.entry.environment}
    for path in sorted({*manifests, *account.gate_files, *reasons}):
        if path not in applied:
            shown = Location(setup.files.show(path))
            account.unused[path] = reason = reasons.get(path, "nothing that a cluster gets includes it")
            if path in account.gate_files or path in variants or follower.deployers_in(setup.files.index(path)):
                account.not_applied.append(NotApplied(shown, reason))
            if path in account.gate_files and reason == LEFT_OUT:
                account.notices.append(Notice(shown, "no kustomization lists this file, so it was not judged"))
        if path in account.gate_files and path not in rendered and reasons.get(path) != LEFT_OUT:
            users = [snapshot for snapshot in snapshots if path in snapshot.paths]
            account.unread += _outside_objects(path, setup, users, is_values=path in consumed)
    listed = {entry.location.path for entry in chain(account.unread, *(own.unread for own in snapshots))}
    for listing in (*listings, *reached.listings):
        readable = follower.preparer.readable_charts(listing)
        missing = missing_content(listing, readable, consumed, setup.files)
        account.unread += (entry for entry in missing if entry.location.path not in listed)
        scripts = scripts_of(listing)
        commands = list(script_commands(scripts, listing, readable, listed, setup))
        commands += commands_in_charts(readable, listing.root, setup)
        account.unread += commands
        listed.update(entry.location.path for entry in commands if entry.shows_gate)
        account.unread += loose_gates(scripts.paths, listing, consumed, listed, setup)
    return replace(account, unread=reached.located(account.unread))


def _faults_of_unapplied(roots: Sequence[Root], applied: Collection[str], setup: Setup) -> Iterator[Unread]:
    """A deployer, or the values that switch one on, may count as not applied only because it does not parse."""
    for entry in (root.entry for root in roots if root.entry.path not in applied):
        if (entry.is_plain or entry.environment) and not is_fixture(entry.folders):
            index = setup.files.index(entry.path)
            faults = index.all_faults() if entry.environment else faults_of_deployers(index)
            yield from (replace(fault, broken=False) for fault in faults if fault.broken)


def _switched_off(clusters: Sequence[Arrivals]) -> set[str]:
    """Returns the files of charts that are rendered for some cluster, and whose gates are put out for none."""
    applied = [own for cluster in clusters if not cluster.doubt for own in cluster.applied if own.job.gate_files]
    off = set[str]().union(*(own.switched_off for own in applied))
    return off.difference(*(own.job.gate_files - own.switched_off for own in applied))


def _reasons(roots: Sequence[Root], clusters: Sequence[Arrivals], follower: Follower) -> dict[str, str]:
    """Returns why each file would not be applied, going by the root that it belongs to."""
    reasons: dict[str, str] = {}
    planned = {root.entry: plan.doubt for cluster in clusters for plan in cluster.plans for root in plan.roots}
    for root in roots:
        if reason := planned.get(root.entry, root.aside or NO_DEPLOYER):
            jobs = () if root.entry.is_plain else follower.preparer.jobs(root.entry.apply)
            reasons |= dict.fromkeys(root.paths.union(*(job.gate_files for job in jobs)), reason)
    return reasons


def _outside_objects(path: str, setup: Setup, users: Sequence[Snapshot], *, is_values: bool) -> Iterator[Unread]:
    """Yields the gates of a file that have no Kubernetes object around them, as in a playbook or chart values."""
    index = setup.files.index(path)
    if index.has_objects():
        holders = index.other_mappings()  # the clusters have searched the objects
    elif faults := index.faults(setup.gates.names, groups=setup.gates.groups):
        # A cluster reports the syntax errors of its manifests, and not those of all that its deployers read.
        is_applied = any(not snapshot.doubt for snapshot in users)
        yield from (replace(fault, broken=is_applied) for fault in faults if is_values and fault.broken)
        return
    else:
        try:
            holders = [setup.files.value(path)]
        except InputError:
            # A gate that is only quoted, as in an editor's snippets, has no key of its own.
            if _KIND_AS_KEY.search(setup.files.as_utf8(path)):
                reason = "it shows a gate, and holds no Kubernetes object that could be read"
                yield _shown_in_text(path, setup.gates, reason, setup)
                return
            holders = index.other_mappings()
    if holders:
        judged = marks_of(gate for snapshot in users for gate in setup.gates.find(snapshot.objects))
        for holder in holders:
            yield from wrapped_objects(holder, setup.gates, judged, is_values=is_values)


def _shown_in_text(path: str, kinds: Kinds, reason: str, setup: Setup) -> Unread:
    text = setup.files.as_utf8(path)
    at = min((found for group in kinds.groups if (found := text.find(f"{group}/v".encode())) >= 0), default=0)
    return Unread(Location(setup.files.show(path), text.count(b"\n", 0, at) + 1), reason, advice=ADVICE)


def _programs(listing: Listing, rendered: frozenset[str], setup: Setup) -> Iterator[Unread]:
    for path in (path for path in listing.others if is_program_or_template(path) and path not in rendered):
        text, reason = setup.files.as_utf8(path), "it shows {}, and is in a language that vaplint does not evaluate"
        if setup.gates.shown_in(text):
            yield _shown_in_text(path, setup.gates, reason.format("a gate"), setup)
        elif DEPLOYER_KINDS.shown_in(text):
            yield replace(_shown_in_text(path, DEPLOYER_KINDS, reason.format("a deployer"), setup), shows_gate=False)


def _unused_values(
    listing: Listing, used: Collection[str], consumed: Collection[str], follower: Follower
) -> Iterator[Unread]:
    """Yields the values files with which no chart was rendered. Some are told only by the keys of a chart near them."""
    setup = follower.setup
    named = (path for path in listing.manifests if path not in used and _VALUES_FILE.search(path[len(listing.root) :]))
    paths = {path for path in named if not setup.files.index(path).has_objects()}
    paths.update(
        own.path for own in nearby_values(listing, follower.preparer.readable_charts(listing), consumed, setup)
    )
    reason, advice = "no chart was rendered with the values in this file", "render its chart with it, and check that"
    for path in sorted(paths):
        yield Unread(Location(setup.files.show(path)), reason, advice=advice, shows_gate=False)
