"""Turns an ApplicationSet into its Applications, for each cluster that it could have."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import Any

from vaplint.model.documents import Document, Place, dig, items_at, text_at, value_at
from vaplint.model.locations import InputError, Unread
from vaplint.model.records import record
from vaplint.model.releases import as_text, merge
from vaplint.parse import load_data
from vaplint.sources.apply import Pool
from vaplint.sources.deployers.applicationsets.clusters import LOCAL, MARK, STAND_IN, Cluster, Unknowns, registered
from vaplint.sources.deployers.applicationsets.generators import METADATA, Generators, Row, Scope, own_templates
from vaplint.sources.deployers.applicationsets.made_secrets import made_by_controllers
from vaplint.sources.deployers.applicationsets.naming import ANY_CLUSTER, title_of
from vaplint.sources.deployers.applicationsets.origin import TemplateOrigin
from vaplint.sources.deployers.applicationsets.templates import ACTION, Templates, texts_in, with_texts
from vaplint.sources.deployers.applicationsets.tree import Tree
from vaplint.sources.deployers.applicationsets.unknown_parameters import names_in
from vaplint.sources.deployers.deployer import Context
from vaplint.sources.tools import ToolMissing

_POOL = "Argo CD"
_MOST_VARIANTS = 500
_DECIDES = re.compile(r"\b(?:if|with|range|eq|ne|ternary|hasKey|contains|hasPrefix|hasSuffix|regexMatch)\b")
_NAME = re.compile(r"(?<![\w)])\.(name|server)(?:Normalized)?\b")


@record(eq=False)
class Generated:
    application: Document
    destination: str | None  # None when the Application names it in full
    pool: Pool | None
    uses: tuple[str, ...]
    is_unknown: bool


@record(eq=False)
class _Draft:
    """An Application whose unknown parts are still marks."""

    data: dict[str, Any]
    origin: TemplateOrigin
    row: Row


@record(eq=False)
class _Path:
    pattern: str  # from the repository's root
    url: str
    helm: dict[str, Any] | None = None  # for a values file, the field that lists it
    index: int = 0

    @property
    def is_optional(self) -> bool:
        return dig(self.helm, "ignoreMissingValueFiles") is True


def expand(document: Document, context: Context) -> tuple[list[Generated], list[Unread]]:
    """Returns the Applications, and the reasons why there may be more."""
    if not document.data.get("spec"):
        return [], []
    spec = Place(document, ("spec",))
    known = _Expansion(spec, context, with_unknown_rows=False)
    generated, unread = known.run()
    if known.has_unknown_rows:
        # Their generator is listed already, and what fails with their marks may work with real values.
        more, _ = _Expansion(spec, context, with_unknown_rows=True).run()
        generated += (own for own in more if own.is_unknown)
    return generated, unread


class _Expansion:
    def __init__(self, spec: Place, context: Context, *, with_unknown_rows: bool) -> None:
        self._spec, self._context, self._unknowns = spec, context, Unknowns()
        self._templates = Templates(value_at(spec, "goTemplate") is True, context.runner)
        self._tree = Tree(context.setup.repository, spec.document, self._unknowns)
        self._generators = Generators(
            spec, context, self._templates, self._unknowns, self._tree, with_unknown_rows=with_unknown_rows
        )

    @property
    def has_unknown_rows(self) -> bool:
        return self._generators.has_unknown_rows

    def run(self) -> tuple[list[Generated], list[Unread]]:
        made: dict[str, Generated] = {}
        if not isinstance(value_at(self._spec, "generators"), list):
            self._generators.not_read(self._spec, "this ApplicationSet has no list of generators", "")
        for generator in items_at(self._spec, "generators"):
            for own in self._finished(*self._drafts(generator)):
                data = own.application.data
                made.setdefault(repr((own.destination, own.is_unknown, data.get("metadata"), data.get("spec"))), own)
        for fault in self._templates.faults[-1:]:
            advice = "install helm (https://helm.sh)" if isinstance(fault, ToolMissing) else "check its Applications"
            reason = f"its Go templates were not all evaluated: {self._unknowns.as_placeholders(str(fault))}"
            self._generators.not_read(self._spec.at("goTemplate"), reason, advice)
        return list(made.values()), list(self._generators.unread)

    def _drafts(self, generator: Place) -> tuple[list[_Draft], list[Cluster]]:
        """Returns a generator's Applications, and every cluster that was tried."""
        lists_clusters = "clusters" in texts_in(value_at(generator))
        known = registered(self._spec.document, self._context) if lists_clusters else []
        clusters = known if any(cluster.is_local for cluster in known) else [*known, LOCAL]
        drafts, tried = self._explore(generator, clusters)
        if lists_clusters and (others := self._other_clusters(known, drafts)):
            more, stand_ins = self._explore(generator, others)
            drafts, tried = drafts + more, tried + stand_ins
        return drafts, tried

    def _other_clusters(self, known: Sequence[Cluster], drafts: Sequence[_Draft]) -> list[Cluster]:
        """A repository that registers only the cluster that Argo CD runs in may have more of them elsewhere."""
        real = [cluster for cluster in known if not cluster.is_example]
        is_served = real and any(not (own.row.cluster and own.row.cluster.is_example) for own in drafts)
        if not is_served and all(cluster.is_local for cluster in real):
            return [STAND_IN]
        return made_by_controllers(self._spec.document, self._context.setup)

    def _explore(self, generator: Place, clusters: list[Cluster]) -> tuple[list[_Draft], list[Cluster]]:
        drafts: list[_Draft] = []
        tried, worlds = list(clusters), [clusters]
        while worlds:
            rows = [r for own in worlds for r in self._generators.rows(value_at(generator), generator, Scope(own, {}))]
            drafts += filter(self._settle, self._filled(rows, next(own_templates(generator), None)))
            worlds = []
            for variant in self._generators.variants:
                if len(tried) > _MOST_VARIANTS + len(clusters):
                    self._generators.not_read(generator, f"only {_MOST_VARIANTS} of its possible clusters were judged")
                    break
                if variant not in tried:
                    tried.append(variant)
                    worlds.append([variant])
            self._generators.variants.clear()
        return drafts, tried

    def _filled(self, rows: Sequence[Row], override: Place | None) -> Iterator[_Draft]:
        place = self._spec.at("template")
        template = merge(value_at(place), _without_blanks(value_at(override))) if override else value_at(place)
        texts = [template, text_at(self._spec, "templatePatch")]
        conditions = self._conditions_in([dig(template, "spec"), texts[1]])
        rows = [row for row in rows if not _branches_on_unknown(row, conditions)]
        self._try_conditions(rows, conditions)
        jobs = [(texts, self._generators.parameters_of(row)) for row in rows]
        for row, filled in zip(rows, self._templates.fill(jobs), strict=True):
            if filled is None:
                continue
            try:
                patch = load_data(filled[1]) or {}
                if not isinstance(patch, dict) or not isinstance(filled[0], dict):
                    raise InputError("not a mapping")
            except InputError as error:
                where = self._spec.at("templatePatch") if filled[1] else place
                self._generators.not_read(where, f"once it is filled in, this template is {error.reason}")
            else:
                yield _Draft(merge(filled[0], patch), TemplateOrigin(place, override=override, patch=patch), row)

    def _conditions_in(self, template: Any) -> list[str]:
        actions = (a for text in texts_in(template) for a in ACTION.findall(text)) if self._templates.is_go else ()
        return list(filter(_DECIDES.search, actions))

    def _try_conditions(self, rows: Sequence[Row], conditions: Sequence[str]) -> None:
        """A Go template may branch on an unknown fact. Each text that it compares the fact with is tried."""
        for action in conditions:
            names = [*_NAME.findall(action), *(f"metadata.{m[1]}.{m[2] or m[3]}" for m in METADATA.finditer(action))]
            values = re.findall(r'"([^"]*)"', METADATA.sub("", action)) or [""]
            for row, name in ((row, name) for row in rows for name in names):
                if row.cluster and self._unknowns.name_of(dig(row.parameters, *name.split(".", 2))) == name:
                    self._generators.variants += (row.cluster.assuming({name: value}) for value in values)
                    reason = f"its template branches on a cluster's {name}, so not every outcome may have been judged"
                    self._generators.not_read(self._spec.at("goTemplate"), reason)

    def _settle(self, draft: _Draft) -> bool:
        """Tries each cluster that has files of its own. Returns whether the draft stands for a cluster without any."""
        cluster = draft.row.cluster
        paths = [path for path in _paths(draft.data) if self._tree.is_own(path.url) is not False]
        if cluster is None:
            return True
        if cluster == LOCAL:
            # Argo CD cannot sync an Application whose path is missing, or needs a label that this cluster lacks.
            return not any(map(self._is_missing_locally, paths))
        unknown = [path for path in paths if MARK.search(path.pattern)]
        shared = {posixpath.normpath(path.pattern) for path in paths if path.helm}
        guesses = self._tree.guesses([(path.pattern, path.helm is None) for path in unknown], shared=shared)
        self._generators.variants += (cluster.assuming(facts) for own in guesses for facts in own)
        for path, own in zip(unknown, guesses, strict=True):
            if own and (not path.is_optional or not any(own[0].values())):
                return False
        for path in unknown:
            is_here = self._tree.is_own(path.url) or any(p.url == path.url and self._exists(p) for p in paths)
            if path.helm and path.is_optional and is_here and Tree.can_search(path.pattern):
                path.helm["valueFiles"][path.index] = None
        return True

    def _exists(self, path: _Path) -> bool:
        return bool(self._tree.matches(path.pattern, folders=path.helm is None))

    def _is_missing_locally(self, path: _Path) -> bool:
        if any(sign in path.pattern + path.url for sign in ("{{", "<no value>")):
            return not path.is_optional or "{{" in path.url or "<no value>" in path.url
        is_its_own = LOCAL.facts["name"] in path.pattern
        return is_its_own and not path.is_optional and not self._exists(path)

    def _finished(self, drafts: Sequence[_Draft], tried: Sequence[Cluster]) -> Iterator[Generated]:
        document, setup = self._spec.document, self._context.setup
        served = list({id(d.row.cluster): d.row.cluster for d in drafts if d.row.cluster}.values())
        titles = {id(cluster): title_of(cluster, served, document, setup) for cluster in tried}
        others = frozenset(titles.values()) - {ANY_CLUSTER}
        for draft in drafts:
            cluster, target = draft.row.cluster, list(texts_in(dig(draft.data, "spec", "destination")))
            aims = [as_text(dig(draft.data, "spec", "destination", key)) for key in ("name", "server")]
            names = [cluster.facts.get(key) for key in ("name", "server")] if cluster and target else []
            is_aimed = names and any(MARK.search(aim) or aim in names for aim in aims)
            title = titles[id(cluster)] if is_aimed else None
            pool = None if title == "" else Pool(_POOL, others if title == ANY_CLUSTER else None)
            if draft.row.is_unknown and not is_aimed and any(map(MARK.search, aims)):
                title = ANY_CLUSTER  # its name is unknown, so no other cluster of the pool is sure to get it
            yield Generated(self._document(draft), title, pool, draft.row.files, draft.row.is_unknown)

    def _document(self, draft: _Draft) -> Document:
        data = with_texts(draft.data, self._unknowns.as_placeholders)
        # The name is also that of the Helm release, which must be a valid one.
        name = MARK.sub("cluster", as_text(dig(draft.data, "metadata", "name")))
        owner = self._spec.document
        metadata = {"name": name, "namespace": owner.namespace}
        data |= {"apiVersion": owner.api_version, "kind": "Application", "metadata": metadata}
        return Document(data, draft.origin, doubt=owner.doubt, made_from=owner.made_from)


def _branches_on_unknown(row: Row, conditions: list[str]) -> bool:
    """A mark would take one branch of the template, and nothing says that the real value takes the same."""
    return row.is_unknown and any(dig(row.parameters, *keys) is None for keys in names_in(conditions, is_go=True))


def _paths(application: dict[str, Any]) -> Iterator[_Path]:
    listed = dig(application, "spec", "sources")
    sources = listed if isinstance(listed, list) and listed else [dig(application, "spec", "source")]
    references = {f"${dig(source, 'ref')}": as_text(dig(source, "repoURL")) for source in sources}
    for source in sources:
        url, folder = (as_text(dig(source, key)) for key in ("repoURL", "path"))
        files = dig(source, "helm", "valueFiles")
        if folder:
            yield _Path(folder, url)
        for index, name in enumerate(map(as_text, files if isinstance(files, list) else ())):
            reference, _, rest = name.partition("/")
            if reference in references:
                yield _Path(rest, references[reference], source["helm"], index)
            elif folder:
                yield _Path(posixpath.join(folder, name), url, source["helm"], index)


def _without_blanks(value: Any) -> Any:
    """An empty field of a generator's template leaves that of the set."""
    if not isinstance(value, dict):
        return value
    return {key: _without_blanks(item) for key, item in value.items() if item}
