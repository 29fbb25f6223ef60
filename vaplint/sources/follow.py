"""Follows deployers from some files, kustomizations and charts to all that they apply."""

import os
from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import chain

from vaplint.model.documents import Document
from vaplint.model.locations import Location, Unread
from vaplint.model.records import record
from vaplint.parse import Index
from vaplint.sources.applied import Applied, Contents
from vaplint.sources.apply import Apply, Chart, DeployerFile, Manifests
from vaplint.sources.capabilities import capabilities_of
from vaplint.sources.deployers import DEPLOYER_KINDS, DEPLOYERS, owners_of
from vaplint.sources.deployers.deployer import Context, Deployer, Question
from vaplint.sources.deployers.encrypted import unless_encrypted
from vaplint.sources.kinds import CRD, Kinds
from vaplint.sources.render.job import Capabilities, Job, Rendered
from vaplint.sources.render.prepare import Preparer
from vaplint.sources.render.stage import NotCached
from vaplint.sources.setup import Setup
from vaplint.sources.tools import in_parallel
from vaplint.sources.turns import in_turns, wait_for
from vaplint.sources.walk import CHART_NAME

_MAX_ROUNDS = 200
_MAX_DEPTH = 30
_NONE = Capabilities()


@record(eq=False)
class Search:
    starts: Mapping[Apply, str]  # each with its own file
    wanted: Kinds
    version_of: Callable[[str], str]  # returns the version of the cluster with this name
    examples: frozenset[Apply] = frozenset()  # the starts whose deployers take the place of no other
    with_tentative: bool = False  # whether tentative sources are followed


class Follower:
    """Renders each job once, and reads each deployer again only when what it looked up has changed."""

    def __init__(self, setup: Setup, preparer: Preparer) -> None:
        self.setup, self.preparer = setup, preparer
        self._rendered: dict[tuple[Job, Capabilities], Rendered] = {}
        self.needed: set[tuple[Job, Capabilities]] = set()  # all that `render` was asked for
        self._read: dict[object, list[tuple[dict[Question, tuple[Document, ...]], list[Apply]]]] = defaultdict(list)
        self._being_read: set[object] = set()
        self.deployers_in = cache(_deployers_in)
        self.owners_of = cache(partial(owners_of, setup=setup))
        self.written_exports: dict[Document, Document] = {}  # each export that is followed, and what is read for it

    def as_written(self, export: Document) -> Document:
        if export not in self.written_exports:
            self.written_exports[export] = export.as_written()
        return self.written_exports[export]

    def follow(self, searches: Sequence[Search]) -> list[list[Applied]]:
        """Returns all that is applied, for each search. They go on side by side, so that no core waits for one."""
        walks = {search: self._rounds(search) for search in searches}
        results: dict[Search, list[Applied]] = {}

        def next_round(search: Search) -> list[Applied]:
            try:
                # A search goes on until it needs a tool, so that the runs of all searches fall into one batch.
                while self._has_rendered(pending := next(walks[search])):
                    self.render(pending)
                return pending
            except StopIteration as end:
                results[search] = end.value
                return []

        while unfinished := [search for search in walks if search not in results]:
            self.render(chain(*in_turns([partial(next_round, search) for search in unfinished])))
        return [results[search] for search in searches]

    def _rounds(self, search: Search) -> Generator[list[Applied], None, list[Applied]]:
        """Yields what must be rendered before the search can go on, and returns all that is applied."""
        walk = _Walk(self, search)
        states: list[object] = [None]
        for _ in range(_MAX_ROUNDS):
            applied = walk.run()
            state = _state(applied)
            is_unchanged = state == states[-1]
            is_settled = is_unchanged and not walk.restart_from_own_deployer(applied, search.examples)
            # A deployer may lead to its own variables. They come and go until it is rendered with them.
            has_come_back = not is_unchanged and state in states
            pending = self._next_to_render(applied) if is_settled or has_come_back else []
            if is_settled and not pending:
                return applied
            if pending:
                walk.ask_for(pending)
                yield pending
                waiting = set(pending)
                # The new deployers are read with what came beside them, and need no second reading for it.
                applied = [self.with_rendering(own) if own in waiting else own for own in applied]
                state = _state(applied)
            if state != states[-1]:
                states.append(state)
                walk.learn(applied)
        reason = "its deployers keep changing each other, so what they apply was not all followed"
        job = Job(key=reason, unread=(Unread(Location(next(iter(search.starts)).label), reason),))
        return [*applied, replace(applied[0], job=job, rendered=Rendered())]

    def _has_rendered(self, applied: Iterable[Applied]) -> bool:
        return all((own.job, own.capabilities) in self._rendered for own in applied)

    def is_wanted(self, needed: bool) -> bool:
        """An exhaustive run also renders what is not needed."""
        return needed or self.setup.options.exhaustive

    def with_rendering(self, own: Applied) -> Applied:
        return replace(own, rendered=self.rendered(own.job, own.capabilities))

    def _next_to_render(self, applied: Sequence[Applied]) -> list[Applied]:
        pending = [own for own in applied if own.rendered is None and self.is_wanted(own.needed)]
        # Charts wait, since their values and the cluster's APIs may come from the rest.
        return [own for own in pending if not isinstance(own.apply.source, Chart)] or pending

    def render(self, applied: Iterable[Applied]) -> None:
        labels = {(own.job, own.capabilities): own.apply.label for own in applied}
        self.needed.update(labels)
        # Threads would only slow down the reading of the cache.
        for key in labels if self.preparer.cache else ():
            self.render_from_cache(*key)
        missing = {key: label for key, label in labels.items() if key not in self._rendered}
        # A job renders those that go into it one by one. Started here, they share the cores, and each tool runs once.
        inner = {
            (own, capabilities): label
            for (job, capabilities), label in missing.items()
            if len(job.first_runs) > 1
            for own in job.first_runs
        }
        labels = inner | missing
        pending = list(labels)

        def render(number: int) -> Rendered:
            job, capabilities = pending[number]
            if self.setup.options.progress:
                self.setup.options.progress(f"rendering {number + 1} of {len(pending)}: {labels[pending[number]]}")
            return job.render(capabilities)

        results = zip(pending, in_parallel(render, range(len(pending))), strict=True)
        self._rendered.update((key, result) for key, result in results if key in missing)

    def render_from_cache(self, job: Job, capabilities: Capabilities) -> NotCached | None:
        """Returns what would have to be run first, or None when the job is now rendered."""
        if (job, capabilities) not in self._rendered:
            result = self.preparer.runner.without_running(partial(job.render, capabilities))
            if isinstance(result, NotCached):
                return result
            self._rendered[job, capabilities] = result
        return None

    def rendered(self, job: Job, capabilities: Capabilities) -> Rendered | None:
        if not job.runs_tool and (job, capabilities) not in self._rendered:
            self._rendered[job, capabilities] = job.render(capabilities)
        return self._rendered.get((job, capabilities))

    def read(
        self,
        key: object,
        reader: Callable[[Context], Iterable[Apply]],
        ask: Callable[[Question], tuple[Document, ...]],
    ) -> list[Apply]:
        while key in self._being_read:
            wait_for()  # another search is reading it, and waits for a tool
        for answers, applies in self._read[key]:
            if all(ask(question) == answer for question, answer in answers.items()):
                return applies
        answers = {}
        context = Context(
            self.setup, self.preparer.runner, lambda question: answers.setdefault(question, ask(question))
        )
        self._being_read.add(key)
        applies = list(reader(context))
        self._being_read.remove(key)
        self._read[key].append((answers, applies))
        return applies


def _state(applied: Sequence[Applied]) -> object:
    return [(own.job, own.destination, own.capabilities, own.needed, id(own.rendered)) for own in applied]


def _stands_for(applied: Applied, start: Apply, path: str) -> bool:
    """A chart, a Policy or a deployer may read a file without putting out its objects. Nothing puts out a helmfile."""
    if path not in applied.job.paths or path in applied.job.in_policies or isinstance(start.source, DeployerFile):
        return False
    if isinstance(start.source, Chart):
        return os.path.join(start.source.path, CHART_NAME) in applied.job.paths  # `path` may be a values file
    applies_the_file = isinstance(applied.apply.source, Manifests) and path not in applied.apply.uses
    return applies_the_file or not isinstance(start.source, Manifests)


def _has_variants(start: Apply) -> bool:
    return isinstance(start.source, Chart) and start.source.has_variants


def _read_object(deployer: Deployer, document: Document, context: Context) -> Iterable[Apply]:
    applies = deployer.read(document, context)
    return map(unless_encrypted, applies) if "sops" in document.data else applies


def _read_release(apply: Apply, context: Context) -> Iterator[Apply]:
    return (own for deployer in DEPLOYERS for own in deployer.read_release(apply, context))


def _names_own_repository(deployer: Deployer, export: Document, context: Context) -> bool:
    """A deployer that was exported on its own into the repository that it names is meant to be applied."""
    urls = () if export.listed else deployer.repositories(export, context)
    return any(context.setup.repository.is_named_by(export, url) for url in urls)


def _deployers_in(objects: Index) -> list[tuple[Deployer, Document]]:
    documents = (
        DEPLOYER_KINDS.find(objects) if DEPLOYER_KINDS.whole_groups or objects.may_hold(DEPLOYER_KINDS.names) else ()
    )
    return [(deployer, own) for own in documents for deployer in DEPLOYERS if deployer.kinds.has(own.group, own.kind)]


class _Walk:
    """One pass from the starts through all that is rendered. Lookups are answered from the pass before."""

    def __init__(self, follower: Follower, search: Search) -> None:
        self._follower, self._starts, self._version_of = follower, dict(search.starts), search.version_of
        self._with_gates = follower.setup.gates.pairs <= search.wanted.pairs
        self._with_tentative = search.with_tentative
        self._wanted: dict[str, Kinds] = defaultdict(lambda: search.wanted)
        self._contents: dict[str, Contents] = defaultdict(Contents)
        self._tried_as_start: set[Job] = set()
        self._known: dict[tuple[Job, str], Capabilities] = {}
        # It sees no other rendering. So it takes the steps of an earlier walk, and finds its deployers already read.
        self._asked_for: set[tuple[Job, Capabilities]] = set()
        self._last: list[Applied] = []
        # All that the last pass looked up. `_is_outdated` says that something else which it used has changed.
        self._answers: dict[tuple[str, Question], tuple[Document, ...]] = {}
        self._told: dict[tuple[Job, str], Capabilities] = {}
        self._is_outdated = True

    def ask_for(self, applied: Iterable[Applied]) -> None:
        self._asked_for.update((own.job, own.capabilities) for own in applied)
        self._is_outdated = True

    def learn(self, applied: Sequence[Applied]) -> None:
        by_destination: dict[str, list[Applied]] = defaultdict(list)
        for own in applied:
            by_destination[own.destination].append(own)
        self._contents.update((destination, Contents(own)) for destination, own in by_destination.items())

    def restart_from_own_deployer(self, applied: Sequence[Applied], examples: frozenset[Apply]) -> bool:
        """A start that a deployer applies is in the cluster with that deployer's patches and variables."""
        self._tried_as_start.update(own.job for own in applied if own.parent is None)
        later = [own for own in applied if own.parent and not own.destination and own.job not in self._tried_as_start]
        paths = set(self._starts.values())
        for own in later:
            if paths.isdisjoint(own.job.paths) or own.start in examples or own.is_tentative:
                continue
            if covered := [start for start, path in self._starts.items() if _stands_for(own, start, path)]:
                path = self._starts[covered[0]]
                self._starts = {own.apply: path} | {s: p for s, p in self._starts.items() if s not in covered}
                self._is_outdated = True
                return True
        return False

    def run(self) -> list[Applied]:
        if self._follower.setup.options.exhaustive or not self._would_repeat():
            self._answers, self._told, self._is_outdated = {}, {}, False
            self._last = self._pass()
        return self._last

    def _would_repeat(self) -> bool:
        """Says whether another pass would get the answers that the last one got, and so take the same steps."""
        return (
            not self._is_outdated
            and all(self._ask(*question) == answer for question, answer in self._answers.copy().items())
            and all(self._capabilities(*asker) == told for asker, told in self._told.copy().items())
        )

    def _pass(self) -> list[Applied]:
        applied = [own for start in self._starts for own in self._applied(start, None)]
        seen: set[tuple[Job, str, bool]] = set()
        depths = dict.fromkeys(applied, 0)
        for own in applied:
            step = own.job, own.destination, own.is_tentative
            # A deployer's file has no job of its own that would tell it from another.
            is_new = step not in seen or isinstance(own.apply.source, DeployerFile | Chart)
            seen.add(step)
            applies = list(self._children(own)) if is_new and depths[own] < _MAX_DEPTH else []
            applies = [apply for apply in applies if self._with_tentative or not apply.is_tentative]
            if applies:
                self._follower.preparer.prefetch(applies)
            for apply in applies:
                if not self._is_own_ancestor(apply, own):
                    children = self._applied(apply, own)
                    applied += children
                    depths |= dict.fromkeys(children, depths[own] + 1)
        return applied

    @staticmethod
    def _is_own_ancestor(apply: Apply, parent: Applied) -> bool:
        above: Applied | None = parent
        while above and above.parent:
            # Each stand-in for a remote chart is new, also where such charts depend on each other.
            is_same_stand_in = apply.is_tentative and above.apply.is_tentative and above.apply.label == apply.label
            if above.apply is apply or is_same_stand_in:
                return True
            above = above.parent
        return False

    def _want(self, destination: str, kind: str) -> None:
        """From the next pass on, whatever could put out this kind is rendered."""
        if not self._wanted[destination].has("", kind):
            self._wanted[destination] |= Kinds.named([kind])
            self._is_outdated = True

    def _ask(self, destination: str, question: Question) -> tuple[Document, ...]:
        self._want(destination, question.kind)
        answer = self._answers[destination, question] = self._contents[destination].answer(question)
        return answer

    def _applied(self, apply: Apply, parent: Applied | None) -> list[Applied]:
        destination = apply.destination or (parent.destination if parent else "")
        found = []
        for job in self._follower.preparer.jobs(apply):
            needed = (
                not job.runs_tool
                or (job.shows_gate and self._with_gates)
                or job.emits.any_of(self._wanted[destination])
            )
            capabilities = self._capabilities(job, destination) if needed else _NONE
            is_at_hand = not job.runs_tool or (job, capabilities) in self._asked_for
            is_known = is_at_hand and self._follower.is_wanted(needed)
            rendered = self._follower.rendered(job, capabilities) if is_known else None
            found.append(Applied(apply, job, parent, destination, capabilities, needed, rendered))
        return found

    def _capabilities(self, job: Job, destination: str) -> Capabilities:
        if not job.asks_version and not job.asks_apis:
            return _NONE

        def find(kind: str, name: str) -> tuple[Document, ...]:
            return self._ask(destination, Question(kind, name))

        if job.asks_apis:
            self._want(destination, CRD)
        version, contents = self._version_of(destination), self._contents[destination]
        now = capabilities_of(job, version, contents, find, self._follower.setup)
        # What was once seen is kept, since a chart may put out a CRD only where the cluster lacks it.
        before = self._known.get((job, destination), now)
        known = Capabilities(
            now.kubernetes_version or before.kubernetes_version, now.api_versions | before.api_versions
        )
        self._known[job, destination] = self._told[job, destination] = known
        return known

    def _children(self, own: Applied) -> Iterator[Apply]:
        follower, source, ask = self._follower, own.apply.source, partial(self._ask, own.destination)
        yield from own.job.applies
        if isinstance(source, DeployerFile):
            for deployer in follower.owners_of(source.path):
                yield from follower.read((deployer, source), partial(deployer.read_file, source.path), ask)
        elif isinstance(source, Chart) and not source.path and not own.job.runs_tool:
            yield from follower.read(own.apply, partial(_read_release, own.apply), ask)
        if own.rendered and follower.deployers_in(own.rendered.objects):
            objects, is_applied = own.rendered.objects, not own.is_named_directly
            yield from follower.read((objects, is_applied), partial(self._read_all, objects, is_applied), ask)
        # A chart's defaults often lack what it hands on, and its values files show better what is deployed.
        deployers = own.rendered.tentative if own.rendered and self._with_tentative else None
        if deployers and not _has_variants(own.start):
            yield from follower.read(deployers, partial(self._read_tentatively, deployers), ask)

    def _read_tentatively(self, deployers: Callable[[], Index], context: Context) -> Iterator[Apply]:
        return (replace(apply, is_tentative=True) for apply in self._read_all(deployers(), True, context))

    def _read_all(self, objects: Index, is_applied: bool, context: Context) -> Iterator[Apply]:
        """Deployers that stand together mostly look up the same, so one test tells whether any has changed."""

        def read(deployer: Deployer, found: Document) -> list[Apply]:
            # An object that was exported from a cluster is part of no dump when the repository applies it.
            is_written = found.stored and (is_applied or _names_own_repository(deployer, found, context))
            document = self._follower.as_written(found) if is_written else found
            return self._follower.read((deployer, document), partial(_read_object, deployer, document), context.ask)

        return chain(*in_turns([partial(read, *own) for own in self._follower.deployers_in(objects)]))
