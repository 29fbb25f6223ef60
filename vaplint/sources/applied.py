"""What is applied to a cluster, and the objects that it gets by that."""

from collections.abc import Iterable, Iterator

from vaplint.model.documents import Document, Place, items_at, text_at, value_at
from vaplint.model.records import record
from vaplint.model.snapshot import Step
from vaplint.parse import Index
from vaplint.parse.joined import Joined
from vaplint.sources.apply import Apply, Pool
from vaplint.sources.deployers.deployer import Question
from vaplint.sources.kinds import CRD
from vaplint.sources.render.job import Capabilities, Job, Rendered


@record(eq=False)
class Applied:
    """One job, on its way to one cluster."""

    apply: Apply
    job: Job
    parent: "Applied | None"
    destination: str  # "" is the cluster from which following started
    capabilities: Capabilities
    needed: bool  # it could put out a kind that matters here
    rendered: Rendered | None  # None when it is not needed, or not rendered yet

    @property
    def start(self) -> Apply:
        return self.parent.start if self.parent else self.apply

    @property
    def is_tentative(self) -> bool:
        """All that a tentative source leads to is tentative too."""
        return self.apply.is_tentative or bool(self.parent and self.parent.is_tentative)

    @property
    def is_named_directly(self) -> bool:
        """Whether its objects are read as they stand in the input, with no deployer or renderer leading to them."""
        return self.parent is None and not self.job.runs_tool

    @property
    def has_failed(self) -> bool:
        """Whether its tool was needed, and could not run or did not run to its end."""
        rendered = self.rendered if self.job.runs_tool and self.needed else None
        return bool(rendered and rendered.text is None and (rendered.unread or self.job.lists_only))

    @property
    def switched_off(self) -> frozenset[str]:
        return self.rendered.switched_off if self.rendered else frozenset()

    @property
    def pool(self) -> Pool | None:
        """The pool of the nearest deployer that chose a cluster."""
        is_chooser = self.apply.pool or self.apply.destination
        return self.apply.pool if is_chooser or self.parent is None else self.parent.pool

    @property
    def chain(self) -> tuple[Step, ...]:
        return (*(self.parent.chain if self.parent else ()), Step(self.apply.label, self.apply.place))


class Contents:
    """The objects that one cluster is known to get so far."""

    def __init__(self, applied: Iterable[Applied] = (), files: Iterable[Index] = ()) -> None:
        self.applied = list(applied)
        self.objects = Joined((*(own.rendered.objects for own in self.applied if own.rendered), *files))
        self._answers: dict[Question, tuple[Document, ...]] = {}
        self._served: dict[str, bool] = {}

    def find(self, kind: str, name: str) -> tuple[Document, ...]:
        return self.answer(Question(kind, name))

    def answer(self, question: Question) -> tuple[Document, ...]:
        if question not in self._answers:
            self._answers[question] = question.answer_from(self._search)
        return self._answers[question]

    def serves(self, api: str) -> bool:
        """Says whether a CRD serves a `group/version` or a `group/version/Kind`. CRDs are large, and one is enough."""
        if api not in self._served:
            from vaplint.parse.crd_outlines import outlines_in

            entries = self.objects.smallest_first(CRD, tuple(api.split("/")))
            crds = (document for entry in entries for document in outlines_in(entry) if document.kind == CRD)
            self._served[api] = any(api in _apis_of(crd) for crd in crds)
        return self._served[api]

    def _search(self, kind: str, name: str) -> tuple[Document, ...]:
        return tuple(self.objects.find([kind], [name] if name else ()))


def _apis_of(crd: Document) -> Iterator[str]:
    spec = Place(crd, ("spec",))
    for version in items_at(spec, "versions"):
        if value_at(version, "served") is not False:
            api = f"{text_at(spec, 'group')}/{text_at(version, 'name')}"
            yield from (api, f"{api}/{text_at(spec, 'names', 'kind')}")
