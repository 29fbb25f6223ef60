"""Reads pulled charts, and completes a chart with the dependencies that the repository does not hold."""

import os
from collections.abc import Iterator
from dataclasses import replace

from vaplint.model.documents import Document, FixedOrigin, Place, items_at, text_at
from vaplint.model.locations import InputError, Unread
from vaplint.sources.render.addresses import Target, packaged_targets
from vaplint.sources.render.chart_files import ChartFiles, read_chart
from vaplint.sources.render.downloads import Checkout, Download, Downloads
from vaplint.sources.render.notes import pull_failure, resolution
from vaplint.sources.setup import Setup

_MAX_DEPTH = 8


class PulledCharts:
    def __init__(self, setup: Setup, downloads: Downloads) -> None:
        self._setup, self._downloads = setup, downloads
        self._read: dict[str, ChartFiles] = {}
        self._completed: dict[ChartFiles, ChartFiles] = {}

    def chart(
        self, targets: list[Target], name: str, asked: str, place: Place, depth: int = 0
    ) -> ChartFiles | Download:
        """Returns the chart that is named at `place`, or else the download that gave none."""
        found = self._downloads.get(targets)
        if not found.path:
            return found
        try:
            if found.path not in self._read:
                # Links and file:// dependencies are followed within the checkout.
                setup = replace(self._setup, repository=Checkout(self._setup.walker, found.root))
                self._read[found.path] = read_chart(found.path, setup)
        except InputError as error:
            return Download(failure=error.reason)
        chart = self.completed(_named_at(self._read[found.path], place), depth + 1)
        subject = f"the chart {name}"
        return replace(
            chart,
            unread=[*chart.unread, *pull_failure(found, subject, place)],
            assumptions=[*chart.assumptions, *resolution(found, subject, asked)],
        )

    def completed(self, chart: ChartFiles, depth: int = 0) -> ChartFiles:
        """Adds the dependencies that can be had. The others are listed where they are switched on."""
        if chart not in self._completed:
            missing = list(self._missing(chart)) if depth < _MAX_DEPTH else []
            self._downloads.prefetch(targets for _, _, targets in missing)
            subcharts = {name: self.completed(own, depth + 1) for name, own in chart.subcharts.items()}
            for entry, version, targets in missing:
                name = text_at(entry, "name")
                found = self.chart(targets, name, version, entry.at("version"), depth)
                if isinstance(found, ChartFiles) and found.name == name:
                    subcharts[name] = found
            changed = [own for name, own in subcharts.items() if own is not chart.subcharts.get(name)]
            unread = list(dict.fromkeys((*chart.unread, *(entry for own in changed for entry in own.unread))))
            assumed = [*chart.assumptions, *(text for own in changed for text in own.assumptions)]
            whole = replace(chart, subcharts=subcharts, unread=unread, assumptions=assumed)
            self._completed[chart] = whole if changed else chart
        return self._completed[chart]

    def _missing(self, chart: ChartFiles) -> Iterator[tuple[Place, str, list[Target]]]:
        def asked(entry: Place) -> tuple[str, str]:
            return text_at(entry, "repository"), text_at(entry, "version")

        for entry in chart.dependencies:
            name, (repository, version) = text_at(entry, "name"), asked(entry)
            # Two versions of one chart are each rendered on their own.
            is_one = all(asked(own) == asked(entry) for own in chart.dependencies if text_at(own, "name") == name)
            if name not in chart.subcharts and is_one:
                version = self._locked(chart, name, repository, version)
                yield entry, version, packaged_targets(repository, name, version)

    def _locked(self, chart: ChartFiles, name: str, repository: str, version: str) -> str:
        """A deployer builds the dependencies from the lock file, which settles a range."""
        definition = chart.files["Chart.yaml"]
        if definition.is_packed or all(own.is_pinned for own, _ in packaged_targets(repository, name, version)):
            return version
        for path in (os.path.join(os.path.dirname(definition.path), n) for n in ("Chart.lock", "requirements.lock")):
            try:
                entries = items_at(Place(self._setup.files.value(path)), "dependencies")
            except InputError:
                continue
            return next((text_at(own, "version") for own in entries if text_at(own, "name") == name), version)
        return version


def _named_at(chart: ChartFiles, place: Place) -> ChartFiles:
    """Returns the chart with its every place at the line of the user's that names it."""
    origin = FixedOrigin(place.locate())
    return ChartFiles(
        definition=Document(chart.definition.data, origin),
        defaults=Document(chart.defaults.data, origin) if chart.defaults else None,
        files={name: replace(file, named_at=place) for name, file in chart.files.items()},
        subcharts={name: _named_at(own, place) for name, own in chart.subcharts.items()},
        dependencies=[Place(Document(entry.document.data, origin), entry.keys) for entry in chart.dependencies],
        unread=[Unread(place.locate(), f"a file of the chart was not read: {own.reason}") for own in chart.unread],
    )
