"""Works out the parameters that an ApplicationSet's generators give."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import product
from typing import Any

from vaplint.model.documents import Place, dig, value_at
from vaplint.model.locations import InputError, Location, Unread
from vaplint.model.matching import Requirement, has_placeholder
from vaplint.model.records import record
from vaplint.model.releases import as_text, merge
from vaplint.parse import load_data
from vaplint.sources.deployers.applicationsets.clusters import (
    LABEL,
    MARK,
    Cluster,
    Facts,
    Unknowns,
)
from vaplint.sources.deployers.applicationsets.templates import (
    Parameters,
    Templates,
    flattened,
    normalized,
    texts_in,
    with_texts,
)
from vaplint.sources.deployers.applicationsets.tree import Tree
from vaplint.sources.deployers.applicationsets.unknown_parameters import SERVICE_GENERATORS, unknown_parameters
from vaplint.sources.deployers.deployer import Context
from vaplint.sources.deployers.label_selectors import is_met, requirements
from vaplint.sources.repository import below

ADVICE = "check the cluster with --cluster"
METADATA = re.compile(r"""metadata(?:\.|"\s+")(labels|annotations)(?:\.([\w./-]+)|"?\s+"([^"]+)")""")
_MOST_ROWS = 5000


@record(eq=False)
class Row:
    """The parameters of one Application."""

    parameters: Parameters
    cluster: Cluster | None = None
    files: tuple[str, ...] = ()
    is_unknown: bool = False  # it stands for all the rows that were not read, which may have any further parameter


@record
class Scope:
    clusters: Sequence[Cluster]
    outer: Parameters  # from the first generator of a matrix
    overrides: bool = False  # it is a later generator of a merge


class Generators:
    """Where an unknown fact would change the rows, the cluster with that fact is added to `variants`."""

    def __init__(
        self,
        spec: Place,
        context: Context,
        templates: Templates,
        unknowns: Unknowns,
        tree: Tree,
        *,
        with_unknown_rows: bool,
    ) -> None:
        self._with_unknown_rows = with_unknown_rows
        self.has_unknown_rows = False
        self._context, self._templates, self._unknowns, self._tree = context, templates, unknowns, tree
        self._is_go = templates.is_go
        texts = set(texts_in(spec.document.data["spec"]))
        mentions = (match for text in texts for match in METADATA.finditer(text))
        self._mentioned = sorted({f"metadata.{match[1]}.{match[2] or match[3]}" for match in mentions})
        self._marks = cache(partial(unknown_parameters, value_at(spec), unknowns, is_go=self._is_go))
        self._lists: dict[Place, tuple[Parameters, list[Row]]] = {}
        self.variants: list[Cluster] = []
        self.unread: dict[Unread, None] = {}

    def not_read(self, where: Place | Location, reason: str, advice: str = ADVICE) -> None:
        location = where.locate() if isinstance(where, Place) else where
        self.unread[Unread(location, reason, advice=advice, shows_gate=False)] = None

    def _unknown_rows(self) -> list[Row]:
        self.has_unknown_rows = True
        return [Row({}, is_unknown=True)] if self._with_unknown_rows else []

    def parameters_of(self, row: Row) -> Parameters:
        """Returns those that the row has, and a mark for each other that an unknown row may have."""
        return merge(self._marks(), row.parameters) if row.is_unknown else row.parameters

    def rows(self, generator: Any, place: Place, scope: Scope) -> list[Row]:
        known = {"list": self._list, "clusters": self._clusters, "git": self._git}
        known |= {"matrix": self._matrix, "merge": self._merge}
        rows: list[Row] = []
        if not isinstance(generator, dict):
            self.not_read(place, "this generator is not a mapping", "correct it")
            return []
        for kind, body in generator.items():
            if kind in known and isinstance(body or {}, dict):
                rows += known[kind](body or {}, place.at(kind), scope)
            elif kind in known:
                self.not_read(place.at(kind), f"this {kind} generator is not a mapping", "correct it")
            elif kind != "selector":
                self.not_read(place.at(kind), f"the {kind} generator needs a service, so its Applications are unknown")
                if kind in SERVICE_GENERATORS and isinstance(body, dict):
                    rows += self._with_values(self._unknown_rows(), body, scope)
        if len(rows) > _MOST_ROWS:
            self.not_read(place, f"only the first {_MOST_ROWS} Applications of this generator were read")
        rows = rows[:_MOST_ROWS]
        if "selector" in generator and (terms := list(requirements(generator["selector"]))):
            return [row for row in rows if self._may_select(terms, row, scope)]
        return rows

    def _may_select(self, terms: Sequence[Requirement], row: Row, scope: Scope) -> bool:
        values = flattened(row.parameters)
        decided = [term for term in terms if term.key in values] if row.is_unknown else terms
        return self._selects(decided, values, row.cluster, scope)

    def _selects(self, terms: Sequence[Requirement], values: Facts, cluster: Cluster | None, scope: Scope) -> bool:
        undecided = [(self._unknowns.name_of(values.get(term.key)), term) for term in terms]
        if not all(name or is_met(term, values.get(term.key)) for name, term in undecided):
            return False
        undecided = [(name, term) for name, term in undecided if name]
        needed = {name: term.values for name, term in undecided if term.operator == "In"}
        if scope.overrides:
            needed = {name: ("true",) for name, term in undecided if term.operator == "Exists"} | needed
        if needed:
            self._vary(cluster, (dict(zip(needed, choice, strict=True)) for choice in product(*needed.values())))
            return False
        self._vary(cluster, ({name: value} for name, term in undecided for value in term.values))
        return True

    def _vary(self, cluster: Cluster | None, choices: Iterable[Facts]) -> None:
        self.variants += (cluster.assuming(facts) for facts in choices) if cluster else ()

    def _list(self, body: Parameters, place: Place, scope: Scope) -> list[Row]:
        """A list is the same for each cluster that is tried, unless a matrix has filled it in."""
        if place not in self._lists or self._lists[place][0] is not body:
            self._lists[place] = body, self._elements(body, place)
        return self._lists[place][1]

    def _elements(self, body: Parameters, place: Place) -> list[Row]:
        try:
            parts = [body.get("elements") or [], load_data(as_text(body.get("elementsYaml"))) or []]
        except InputError as error:
            self.not_read(place.at("elementsYaml"), f"these elements are {error.reason}")
            parts = [body.get("elements") or []]
        elements = [element for part in parts for element in (part if isinstance(part, list) else [None])]
        if not all(isinstance(element, dict) for element in elements):
            self.not_read(place, "the elements of this generator are not a list of mappings")
        return [Row(own if self._is_go else flattened(own)) for own in elements if isinstance(own, dict)]

    def _clusters(self, body: Parameters, place: Place, scope: Scope) -> list[Row]:
        terms = [term._replace(key=LABEL + term.key) for term in requirements(body.get("selector"))]
        rows = []
        # The cluster that Argo CD runs in has no Secret by default, and any selector then leaves it out.
        for cluster in (cluster for cluster in scope.clusters if cluster.has_secret or not terms):
            names = ["name", "server", "project", *self._mentioned, *(term.key for term in terms)]
            unknown = (n for n in names if cluster.has_secret and not (cluster.has_all_labels and n.startswith(LABEL)))
            facts = {**{name: self._unknowns.mark(name) for name in unknown}, **cluster.facts}
            if self._selects(terms, facts, cluster, scope):
                facts["nameNormalized"] = normalized(facts["name"])
                rows.append(Row(_nested(facts) if self._is_go else facts, cluster))
        rows = self._with_values(rows, body, scope)
        if body.get("flatList") is True:
            if not all(cluster.has_all_labels for cluster in scope.clusters):
                self.not_read(place.at("flatList"), "the clusters in this list are registered outside the input")
            return [Row({"clusters": [row.parameters for row in rows]})]
        return rows

    def _with_values(self, rows: list[Row], body: Parameters, scope: Scope) -> list[Row]:
        if not isinstance(values := body.get("values"), dict) or not values:
            return rows
        texts = {"values": {key: as_text(value) for key, value in values.items()}}
        filled = self._templates.fill([(texts, merge(self.parameters_of(row), scope.outer)) for row in rows])
        return [
            replace(row, parameters={**row.parameters, **(own if self._is_go else flattened(own))})
            for row, own in zip(rows, filled, strict=True)
            if own
        ]

    def _git(self, body: Parameters, place: Place, scope: Scope) -> list[Row]:
        folders = bool(body.get("directories"))
        entries = _items(body.get("directories" if folders else "files"))
        patterns = [(as_text(dig(entry, "path")), dig(entry, "exclude") is True) for entry in entries]
        is_own = self._tree.is_own(as_text(body.get("repoURL")))
        # Files are listed by git, for which a star also matches a slash.
        star = "[^/]*" if folders else ".*"
        roots: dict[str, str] = {}
        rows: list[Row] = []
        for pattern, excludes in sorted(patterns, key=lambda entry: entry[1]):
            found = self._tree.matches(pattern, folders=folders, star=star) if is_own is not False else {}
            root, has_mark = self._tree.root_of(pattern), MARK.search(pattern)
            if excludes:
                roots = {path: own for path, own in roots.items() if has_mark or path not in found}
            elif has_mark and is_own is not False and (guesses := self._tree.guesses([(pattern, folders)], star)[0]):
                for cluster in scope.clusters:
                    self._vary(cluster, guesses)
            elif found and root and not has_mark:
                roots |= dict.fromkeys(found, root)
            elif not is_own or not root or has_placeholder(pattern) or (has_mark and not Tree.can_search(pattern)):
                shown = self._unknowns.as_placeholders(pattern)
                self.not_read(place, f"this generator reads {shown}, which is not in the input", "check that too")
                rows = [] if is_own else self._unknown_rows()
        for path, root in sorted(roots.items()):
            file = below(root, path)
            names = self._path_parameters(path, folders, as_text(body.get("pathParamPrefix")))
            for own in [{}] if folders else self._objects_in(file):
                rows.append(Row({**(own if self._is_go else flattened(own)), **names}, files=(file,) * (not folders)))
        return self._with_values(rows, body, scope)

    def _objects_in(self, file: str) -> list[dict[str, Any]]:
        setup = self._context.setup
        try:
            if not setup.repository.holds(file):
                raise InputError("a link that leaves the repository")
            content = load_data(setup.files.text(file)) or {}
            objects = content if isinstance(content, list) else [content]
            if not all(isinstance(item, dict) for item in objects):
                raise InputError("neither a mapping nor a list of mappings")
        except InputError as error:
            self.not_read(Location(setup.files.show(file)), f"a git generator reads this file: {error.reason}", "")
            return []
        return [setup.concealer.value(item) if item.get("kind") == "Secret" else item for item in objects]

    def _path_parameters(self, path: str, is_folder: bool, prefix: str) -> Parameters:
        folder = path if is_folder else posixpath.dirname(path) or "."
        names = {"basename": posixpath.basename(folder)} | ({} if is_folder else {"filename": posixpath.basename(path)})
        names |= {f"{key}Normalized": normalized(name) for key, name in names.items()}
        if self._is_go:
            own = {"path": {"path": folder, "segments": folder.split("/"), **names}}
            return {prefix: own} if prefix else own
        key = f"{prefix}.path" if prefix else "path"
        segments = {f"{key}[{number}]": part for number, part in enumerate(folder.split("/"))}
        return {key: folder, **flattened(names, f"{key}."), **segments}

    def _matrix(self, body: Parameters, place: Place, scope: Scope) -> list[Row]:
        if len(inner := _items(body.get("generators"))) != 2:
            self.not_read(place, "a matrix needs exactly two generators", "correct it")
            return []
        firsts = self.rows(inner[0], place.at("generators", 0), scope)
        filled = self._templates.fill([(_held_back(inner[1]), self.parameters_of(row)) for row in firsts])
        rows: list[Row] = []
        for first, generator in zip(firsts, filled, strict=True):
            own = replace(scope, outer=merge(first.parameters, scope.outer))
            if first.cluster and dig(generator, "git"):
                own = replace(own, clusters=[first.cluster])
            if generator is not None and len(rows) <= _MOST_ROWS:
                released = with_texts(generator, lambda text: text.replace("{\0{", "{{"))
                rows += (_joined(second, first) for second in self.rows(released, place.at("generators", 1), own))
        return rows

    def _merge(self, body: Parameters, place: Place, scope: Scope) -> list[Row]:
        inner, keys = _items(body.get("generators")), list(map(as_text, _items(body.get("mergeKeys"))))
        if len(inner) < 2 or not keys:
            self.not_read(place, "a merge needs mergeKeys and at least two generators", "correct it")
            return []
        rows = self.rows(inner[0], place.at("generators", 0), scope)
        for number, generator in enumerate(inner[1:] if rows else (), 1):
            for over in self.rows(generator, place.at("generators", number), replace(scope, overrides=True)):
                rows = [self._overridden(row, over, keys) for row in rows]
        return rows

    def _overridden(self, row: Row, over: Row, keys: Sequence[str]) -> Row:
        if row.cluster and over.cluster and row.cluster != over.cluster and {"name", "server"} & set(keys):
            return row
        cluster, needed = row.cluster or over.cluster, {}
        for one, other in ((row.parameters.get(key), over.parameters.get(key)) for key in keys):
            mark, value = (one, other) if self._unknowns.name_of(one) else (other, one)
            name = self._unknowns.name_of(mark)
            if one == other or (name == "server" and cluster and cluster.address == value):
                continue
            if not name or not isinstance(value, str) or (name == "server" and cluster and cluster.address):
                return row
            needed[name] = value
        if needed:
            self._vary(cluster, [needed])
        return row if needed else _joined(row, over)


def _joined(base: Row, over: Row) -> Row:
    parameters, files = merge(base.parameters, over.parameters), (*base.files, *over.files)
    return Row(parameters, over.cluster or base.cluster, files, base.is_unknown or over.is_unknown)


def _held_back(generator: Any) -> Any:
    """Hides the templates in a generator's `values`, which also see that generator's own parameters."""
    if not isinstance(generator, dict):
        return generator
    result = dict(generator)
    for kind, body in generator.items():
        if isinstance(body, dict) and kind != "selector":
            result[kind] = {key: item for key, item in body.items() if key != "template"} | {
                "values": with_texts(body.get("values"), lambda text: text.replace("{{", "{\0{")),
                "generators": list(map(_held_back, _items(body.get("generators")))),
            }
    return result


def _items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _nested(facts: Facts) -> Parameters:
    result: dict[str, Any] = {"metadata": {"labels": {}, "annotations": {}}}
    for name, text in facts.items():
        *above, key = name.split(".", 2)
        dig(result, *above)[key] = text
    return result


def own_templates(generator: Place) -> Iterator[Place]:
    """Yields the template of a top-level generator. Argo CD ignores that of a nested one."""
    kinds = ("list", "clusters", "git", "matrix", "merge", *SERVICE_GENERATORS)
    places = (generator.at(kind, "template") for kind in kinds)
    return (place for place in places if dig(place.document.data, *place.keys))
