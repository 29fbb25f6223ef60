"""A unit is something that a tool renders. It is rendered only when a question could be answered by it."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from vaplint.model.documents import Document, Origin, Place
from vaplint.model.locations import Unread
from vaplint.model.releases import ChartRelease
from vaplint.parse import Index
from vaplint.sources.tools import in_parallel

Progress = Callable[[str], None] | None


class Unit(ABC):
    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.label = os.path.basename(folder)
        self.covers: set[str] = {folder}  # the folders and files that it is made from
        self.bases: set[str] = set()  # the kustomizations that it includes, other than components
        self.sources = Index()  # its files, as far as they can be read without rendering
        self.faults: list[Unread] = []
        self.faults_if_rendered: list[Unread] = []
        self.releases: list[ChartRelease] = []  # remote charts that it names
        self.chart_lists: list[tuple[Place, str]] = []  # its kustomizations and their folders, for helmCharts
        self.commented: list[Document] = []
        self.doubt = ""
        self.output: Index | None = None
        self._placed: dict[Document, Document] = {}

    @abstractmethod
    def may_hold(self, kinds: Collection[str] | None, mentioning: Collection[str]) -> bool: ...

    @abstractmethod
    def may_hold_group(self, group: str) -> bool: ...

    @abstractmethod
    def has_objects(self) -> bool: ...

    @abstractmethod
    def render(self) -> Index:
        """Never raises: what goes wrong is added to `faults`."""

    @abstractmethod
    def origin_of(self, rendered: Document) -> Origin: ...

    def may_patch_gates(self) -> bool:
        return False

    def placed(self, documents: Iterable[Document]) -> Iterator[Document]:
        for document in documents:
            if document not in self._placed:
                self._placed[document] = replace(document, origin=self.origin_of(document), listed=False)
            yield self._placed[document]


def render_all(units: Iterable[Unit], progress: Progress) -> None:
    pending = list(dict.fromkeys(unit for unit in units if unit.output is None))

    def render(unit: Unit) -> None:
        if progress:
            progress(f"rendering {pending.index(unit) + 1} of {len(pending)}: {unit.label}")
        unit.output = unit.render()

    in_parallel(render, pending)


class Contents:
    """Implements Inventory over plain files and units."""

    def __init__(self, plain: Index, units: Sequence[Unit], progress: Progress = None) -> None:
        self.plain = plain
        self.units = units
        self._progress = progress

    def find(self, kinds: Collection[str] | None, mentioning: Collection[str] = ()) -> Iterator[Document]:
        yield from self.plain.find(kinds, mentioning)
        for unit, output in self._rendered(lambda unit: unit.may_hold(kinds, mentioning)):
            yield from unit.placed(output.find(kinds, mentioning))

    def in_group(self, group: str) -> Iterator[Document]:
        yield from self.plain.in_group(group)
        for unit, output in self._rendered(lambda unit: unit.may_hold_group(group)):
            yield from unit.placed(output.in_group(group))

    def has_objects(self) -> bool:
        return any(unit.has_objects() for unit in self.units) or self.plain.has_objects()

    def unread(self) -> Sequence[Unread]:
        outputs = ((*unit.output.unread(), *unit.faults_if_rendered) for unit in self.units if unit.output)
        return [*self.plain.unread(), *chain(*(unit.faults for unit in self.units), *outputs)]

    def _rendered(self, may_answer: Callable[[Unit], bool]) -> list[tuple[Unit, Index]]:
        units = [unit for unit in self.units if unit.output or may_answer(unit)]
        render_all(units, self._progress)
        return [(unit, unit.output) for unit in units if unit.output]
