"""Finds the values files whose paths do not name their chart, as envs/prod.yaml does not, by the keys that they set."""

import os
from collections import defaultdict
from collections.abc import Container, Iterator, Mapping

from vaplint.model.documents import dig
from vaplint.model.records import record
from vaplint.sources.deployers import owners_of
from vaplint.sources.files import is_within
from vaplint.sources.gate_keys import keys_of_gates
from vaplint.sources.layout import cluster_named_by, folders_of, is_common_name, is_in_fixture, is_program_or_template
from vaplint.sources.render.chart_files import ChartFiles
from vaplint.sources.render.chart_folder import is_for_tools
from vaplint.sources.setup import Setup
from vaplint.sources.values_keys import values_keys
from vaplint.sources.values_names import YAML_SUFFIX, has_word_values, is_for_an_environment, is_values_template
from vaplint.sources.walk import Listing, is_beside_chart, parents


@record
class NearbyValues:
    """A file that may hold values for a chart near it."""

    path: str
    chart: str = ""  # the folder of the one that it fits best; "" when several do, or when it is no plain YAML
    is_variant: bool = False  # enough ties it to that chart to judge the two together


def nearby_values(
    listing: Listing, charts: Mapping[str, ChartFiles], taken: Container[str], setup: Setup
) -> Iterator[NearbyValues]:
    """`charts` are by their folders. The files in `taken` have another use."""
    search = _Search(listing.root, charts, setup)
    for path in (*listing.manifests, *filter(is_program_or_template, listing.others)) if charts else ():
        if path not in taken and (values := search.values_in(path)):
            yield values


class _Search:
    def __init__(self, root: str, charts: Mapping[str, ChartFiles], setup: Setup) -> None:
        self._root, self._charts, self._setup = root, charts, setup
        self._below: dict[str, list[str]] = defaultdict(list)
        for folder, chart in charts.items():
            if not chart.is_library and not is_in_fixture(chart.path, root):
                for holder in (folder, *parents(folder, root)):
                    self._below[holder].append(folder)

    def values_in(self, path: str) -> NearbyValues | None:
        if not self._is_candidate(path):
            return None
        near = self._nearest(path)
        is_suggested = self._is_suggested(path, near)
        if not is_suggested and not any(map(self._gate_keys, near)):
            return None
        if self._setup.files.index(path).has_objects() or owners_of(path, self._setup):
            return None
        keys, is_parsed = values_keys(path, self._setup.files)
        if "global" in keys and not (is_parsed and self._sets_known_global(path, near)):
            keys.remove("global")  # many tools have this key
        known = {folder: len(keys & self._known_keys(folder)) for folder in near}
        most = max(known.values(), default=0)
        best = [folder for folder, count in known.items() if count == most and not self._is_data(path, folder)]
        sets_gate = 2 * most >= len(keys) and any(keys & self._gate_keys(folder) for folder in best)
        if not sets_gate and not (best and 2 * most > len(keys) and is_suggested):
            return None
        if not is_parsed or len(best) > 1 or self._setup.walker.kustomization_in(os.path.dirname(path)):
            return NearbyValues(path)  # a kustomization names the values files that it uses
        if most < len(keys) and self._setup.shows_gate(path):
            return NearbyValues(path)  # the gate may stand below a key that the chart lacks
        return NearbyValues(path, best[0], self._is_variant(path, fits_whole=most == len(keys), sets_gate=sets_gate))

    def _is_candidate(self, path: str) -> bool:
        """Rules out most files without parsing them."""
        has_suffix = YAML_SUFFIX.search(path) or self._is_json_values(path)
        if not has_suffix or any(chunk.kind for chunk in self._setup.files.index(path).chunks):
            return False
        is_defaults = os.path.basename(path) == "values.yaml" and is_beside_chart(path)
        return not is_defaults and not is_for_tools(os.path.relpath(path, self._root))

    def _is_json_values(self, path: str) -> bool:
        """Most JSON is data, such as the dashboards in a chart's folders, so its path must suggest values."""
        if not path.lower().endswith(".json") or "schema" in os.path.basename(path):
            return False
        if has_word_values(path[len(self._root) :].split(os.sep)):
            return True
        if not is_for_an_environment(path, self._root):
            return False
        folder = os.path.dirname(path)
        return is_common_name(os.path.basename(folder)) or self._charts.keys().isdisjoint(parents(folder, self._root))

    def _is_suggested(self, path: str, near: list[str]) -> bool:
        """A template outside a chart's folder is mostly a deployer's, for a release that is switched off."""
        is_own_template = is_values_template(path, self._root) and any(is_within(path, folder) for folder in near)
        return is_own_template or is_for_an_environment(path, self._root)

    def _is_variant(self, path: str, *, fits_whole: bool, sets_gate: bool) -> bool:
        """Says whether a file that fits one chart best is judged with it."""
        if is_for_an_environment(path, self._root):
            return fits_whole or sets_gate
        folders = folders_of(os.path.dirname(path), self._root)
        return sets_gate and (bool(cluster_named_by(folders)) or has_word_values((*folders, os.path.basename(path))))

    def _is_data(self, path: str, folder: str) -> bool:
        return is_within(path, folder) and self._charts[folder].may_read(os.path.relpath(path, folder))

    def _nearest(self, path: str) -> list[str]:
        """Returns the charts in the nearest folder above the file that holds any."""
        return next((self._below[folder] for folder in parents(path, self._root) if folder in self._below), [])

    def _known_keys(self, folder: str) -> frozenset[str]:
        """A dependency's condition may name a key that the chart's values and templates do not."""
        return self._charts[folder].known_keys | self._gate_keys(folder)

    def _gate_keys(self, folder: str) -> frozenset[str]:
        return keys_of_gates(self._charts[folder], self._setup)

    def _sets_known_global(self, path: str, near: list[str]) -> bool:
        """Says whether the file sets a global value whose name stands in a template."""
        sections = (dig(document.data, "global") for document in self._setup.files.mappings(path))
        names = (key.encode(errors="replace") for own in sections if isinstance(own, dict) for key in own)
        return any(name in self._charts[folder].templates for name in names for folder in near)
