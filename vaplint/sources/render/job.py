"""What all renderers have in common."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import field, replace
from itertools import chain
from typing import NamedTuple

from vaplint.model.documents import Document, Place
from vaplint.model.locations import Unread
from vaplint.model.records import record
from vaplint.model.releases import ChartRelease
from vaplint.parse import Index
from vaplint.sources.apply import Apply
from vaplint.sources.kinds import NOTHING, Emits


class Capabilities(NamedTuple):
    """What helm would learn from the cluster."""

    kubernetes_version: str = ""
    api_versions: frozenset[str] = frozenset()  # beyond those that Kubernetes itself serves


@record
class Rendered:
    objects: Index = field(default_factory=Index)
    unread: tuple[Unread, ...] = ()
    text: bytes | None = None  # what the tool printed; None when no tool ran to its end
    switched_off: frozenset[str] = frozenset()  # the files of a chart that show a gate which helm did not put out
    unprinted: tuple[Document, ...] = ()  # those of the objects that another rendering has, and `text` lacks
    # Returns the deployers that a failing chart makes, which are not among the objects. It may run helm again.
    tentative: Callable[[], Index] | None = None


@record(eq=False, kw_only=True)
class Job:
    """All that is known of a source without running a tool, and the way to render it."""

    key: Hashable  # two jobs with one key give the same objects
    # What else tells them apart, such as the places at which their findings point. They are shared if this is equal.
    variant: Hashable = None
    render: Callable[[Capabilities], Rendered] = lambda _: Rendered()
    runs_tool: bool = False
    first_runs: tuple["Job", ...] = ()  # the jobs that go into it and run a tool, and into which no other such job goes
    kustomization: str = ""  # the file that it builds, if no deployer changes the build
    emits: Emits = NOTHING
    paths: frozenset[str] = frozenset()  # the files that it is made from
    pulled: tuple[tuple[str, Place], ...] = ()  # the downloaded files of a build, each with the line that brings it in
    bases: frozenset[str] = frozenset()  # the kustomizations that it includes, other than components
    may_apply: tuple[str, ...] = ()  # the files and folders that its plugins name, which are not run
    in_policies: frozenset[str] = frozenset()  # those of its files that a PolicyGenerator wraps, and may only watch
    gate_files: frozenset[str] = frozenset()  # those of its files that show a gate
    shows_gate: bool = False
    asks_version: bool = False  # its output may depend on the cluster's version
    asks_apis: frozenset[str] = frozenset()  # its output may depend on whether the cluster serves these
    applies: tuple[Apply, ...] = ()  # remote charts that it names, or the local ones that stand in for it
    release: ChartRelease | None = None  # a remote chart that an engine judges by its values
    library_pointer: Place | None = None
    commented: tuple[Document, ...] = ()
    generated: tuple[Document, ...] = ()  # sketches of the ConfigMaps and Secrets that kustomize makes from files
    assumptions: tuple[str, ...] = ()
    unread: tuple[Unread, ...] = ()
    lists_only: bool = False  # its source is not read at all, and `unread` says why


def made_from(own: Job, inner: Sequence[Job]) -> Job:
    """Returns `own` with what it takes over from the jobs whose output goes into it."""
    if not inner:
        return own
    jobs = (own, *inner)
    return replace(
        own,
        runs_tool=any(job.runs_tool for job in jobs),
        first_runs=tuple(own for job in inner if job.runs_tool for own in job.first_runs or (job,)),
        paths=frozenset[str]().union(*(job.paths for job in jobs)),
        pulled=tuple(chain(*(job.pulled for job in jobs))),
        may_apply=tuple(chain(*(job.may_apply for job in jobs))),
        in_policies=frozenset[str]().union(*(job.in_policies for job in jobs)),
        gate_files=frozenset[str]().union(*(job.gate_files for job in jobs)),
        shows_gate=any(job.shows_gate for job in jobs),
        asks_version=any(job.asks_version for job in jobs),
        asks_apis=frozenset[str]().union(*(job.asks_apis for job in jobs)),
        applies=tuple(chain(*(job.applies for job in jobs))),
        commented=tuple(chain(*(job.commented for job in jobs))),
        generated=tuple(chain(*(job.generated for job in jobs))),
        assumptions=tuple(chain(*(job.assumptions for job in jobs))),
        unread=tuple(chain(*(job.unread for job in jobs))),
    )
