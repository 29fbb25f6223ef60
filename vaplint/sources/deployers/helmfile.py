"""helmfile. Each environment is a cluster, and each release is rendered like any other chart."""

import glob
import os
import re
import shutil
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain
from typing import Any

from vaplint.model.documents import Document, Place, dig, text_at, value_at
from vaplint.model.locations import ON_PATH, FirstItem, InputError, Keys, Location, Unread
from vaplint.model.objects import MANAGED_BY_HELM
from vaplint.model.releases import as_text
from vaplint.parse import dump_json, dump_yaml
from vaplint.sources.apply import Apply, Chart, Edits, Manifests, Objects
from vaplint.sources.deployers import FOLLOWED_KINDS
from vaplint.sources.deployers.deployer import Context, Deployer
from vaplint.sources.deployers.helmfile_actions import UNKNOWN, Scope, is_unknown
from vaplint.sources.deployers.helmfile_arguments import (
    Giver,
    arguments_of,
    give_in_order,
    givers_in,
    names_post_renderer,
)
from vaplint.sources.deployers.helmfile_files import cluster_of, is_helmfile
from vaplint.sources.deployers.helmfile_state import ANY_ENVIRONMENT, Fields, Loader, State, is_uncertain, items_of
from vaplint.sources.deployers.helmfile_templates import Templates
from vaplint.sources.deployers.helmfile_values import add_documents, setting_text, unknown_keys
from vaplint.sources.deployers.paths import local_chart
from vaplint.sources.fields import unknown_fields
from vaplint.sources.render.downloads import has_downloads
from vaplint.sources.render.origins import derived
from vaplint.sources.turns import in_turns
from vaplint.sources.values import Values, names_in
from vaplint.sources.walk import CHART_NAME
from vaplint.sources.wrapper_table import TABLE

_INSTALL = "install helmfile: https://helmfile.readthedocs.io/en/latest/#installation"
_MAY_BE_OFF = "whether helmfile installs the release depends on a value that is not in the input"
# For each list of a release that gives values, the last of helm's flags that one of its entries can become.
_LAST_FLAGS = {
    "valuesTemplate": "--values",
    "values": "--values",
    "secrets": "--values",
    "setTemplate": "--set-file",
    "set": "--set-file",
    "setString": "--set-file",
}


def _read_file(path: str, context: Context) -> Iterator[Apply]:
    shown = context.setup.files.show(path)
    label = f"helmfile {shown}"
    if not shutil.which("helmfile"):
        unread = Unread(Location(shown), f"its releases were not read: helmfile is not {ON_PATH}", advice=_INSTALL)
        yield Apply(source=None, label=label, unread=(unread,), open_ended=True)
        return
    templates = Templates(context)
    names = _environments(path, templates)
    loaders = {name: Loader(Templates(context)) for name in names}

    def read(name: str) -> list[Apply]:
        return _read_environment(path, name, cluster_of(path) if names == ["default"] else name, loaders[name], context)

    yield from chain(*in_turns([partial(read, name) for name in names]))
    used = {*templates.used, *(own for loader in loaders.values() for own in loader.templates.used)} - {path}
    skipped = dict.fromkeys(entry for loader in loaders.values() for entry in loader.unread)
    yield Apply(source=Objects(()), label=label, uses=tuple(sorted(used)), unread=tuple(skipped), open_ended=True)


def _read_environment(path: str, name: str, destination: str, loader: Loader, context: Context) -> list[Apply]:
    states = list(loader.states(path, Scope(name, {}, True)))
    for place in (place for state in states for place in _commands(state)):
        loader.skip(place.locate(), "this command is not run, so what it would apply or change is not seen")
    for place in (place for state in states for place in state.unread_templates()):
        loader.skip(place.locate(), "the release template that this names was not read")
    written = [(fields, state) for state in states for fields in state.releases()]
    releases = in_turns([partial(_Release, fields, state, loader, context) for fields, state in written])
    # All are prepared first, so that one run of helmfile evaluates their values.
    in_turns([release.prepare for release in releases])
    return [apply for release in releases for apply in release.applies(destination)]


def _commands(state: State) -> Iterator[Place]:
    renderers = (place.at("postRenderer") for place in state.fields.get("helmDefaults", ()))
    yield from (place for place in (*state.fields.get("hooks", ()), *renderers) if value_at(place))
    yield from filter(names_post_renderer, arguments_of(state))


def _environments(path: str, templates: Templates) -> list[str]:
    """A template may declare some environments only when another than the default is asked for."""
    loader = Loader(templates)
    for name in ("default", ANY_ENVIRONMENT):
        list(loader.states(path, Scope(name, {}, True)))
    names = [name for name in loader.environments if name != ANY_ENVIRONMENT]
    # A helmfile that takes any name has an environment for each values file that the name could pick.
    for pattern in sorted(loader.open_paths) if ANY_ENVIRONMENT in loader.environments else ():
        named = re.compile(re.escape(pattern).replace(re.escape(ANY_ENVIRONMENT), r"([^/\\]+)"))
        files = sorted(glob.glob(glob.escape(pattern).replace(ANY_ENVIRONMENT, "*")))
        names += (match[1] for file in files if file not in templates.used and (match := named.fullmatch(file)))
    return list(dict.fromkeys(names)) or ["default"]


def _switch(text: str) -> bool | None:
    """A switch that is not set is on. None means that its value is not known."""
    return None if is_unknown(text) else text.strip().lower() not in ("false", "no", "off")


class _Release:
    def __init__(self, fields: Fields, state: State, loader: Loader, context: Context) -> None:
        self._fields, self._state, self._loader, self._context = fields, state, loader, context
        self._templates, self._scope = loader.templates, state.scope
        self._top = fields.get("name", next(iter(fields.values()), [Place(context.setup.files.stub(state.folder))]))[
            -1
        ].parent()
        labels = {**self._merged(fields, "labels"), **self._merged(state.fields, "commonLabels")}
        own: dict[str, Any] = {"Labels": labels, "KubeContext": text_at(self._place("kubeContext"))}
        keys = {"Name": "name", "Namespace": "namespace", "Chart": "chart", "ChartVersion": "version"}
        self._scope = replace(state.scope, release=own | {name: text_at(self._place(k)) for name, k in keys.items()})
        self._scope = replace(state.scope, release=own | {name: self._text(key) for name, key in keys.items()})
        self._chart = state.text("chart") or self._text("chart") or self._text("directory")
        found = loader.paths(state.folder, self._chart, is_pattern=False)
        self._path = found[0] if found else ""

    @staticmethod
    def _merged(fields: Fields, key: str) -> dict[str, Any]:
        mappings = (value for place in fields.get(key, ()) if isinstance(value := value_at(place), dict))
        return {name: value for mapping in mappings for name, value in mapping.items()}

    def _place(self, key: str) -> Place:
        places = (place for place in reversed(self._fields.get(key, ())) if value_at(place) not in (None, ""))
        return next(places, self._top.at(key))

    def _text(self, key: str) -> str:
        return self._plain(as_text(value_at(self._place(key))))

    def _plain(self, text: str) -> str:
        """Before version 1, helmfile rendered the whole file first, so an action in a name or a path was escaped."""
        return str(self._evaluated(self._evaluated(text)))

    def _evaluated(self, value: Any) -> Any:
        """Evaluates the templates in a release's field."""
        if isinstance(value, dict):
            return {key: self._evaluated(inner) for key, inner in value.items()}
        if isinstance(value, list):
            return list(map(self._evaluated, value))
        if not isinstance(value, str) or "{{" not in value:
            return value
        key, template = self._templates.prepare(value, self._state.folder, self._scope)
        result = None if template.blocks else self._templates.result(key)
        return UNKNOWN if result is None else result

    def _is_installed(self) -> bool | None:
        """None means that it cannot be told."""
        answers = (_switch(self._text("installedTemplate") or self._text("installed")), self._meets_condition())
        if False in answers:
            return False
        return None if None in answers or is_uncertain(self._state, self._fields) else True

    def _meets_condition(self) -> bool | None:
        if template := self._text("conditionTemplate"):
            return _switch(template)
        condition = self._text("condition")
        if condition.lower() in ("", "true", "false") or is_unknown(condition):
            return _switch(condition)
        keys = condition.split(".")
        return None if self._scope.lacks(keys) else dig(self._scope.values, *keys) is True

    def _paths(self, entry: Place) -> list[str] | None:
        name = self._text("valuesPathPrefix") + self._plain(text_at(entry))
        return self._loader.paths(self._state.folder, name)

    @cached_property
    def _needs_values(self) -> bool:
        setup, release = self._context.setup, self._source(self._context.values()).release
        may_render = bool(self._path) or setup.options.allow_network or has_downloads()
        may_render = may_render or bool(setup.local_charts(release.chart))
        return may_render or setup.models_chart(release) or self._values_hold_objects(release.chart)

    def _values_hold_objects(self, chart: str) -> bool:
        """A remote chart may put out the gates and the deployers in its values."""
        entries = items_of(self._fields, "valuesTemplate", "values")
        inline = [dump_json(value_at(entry)) for entry in entries if isinstance(value_at(entry), dict)]
        files = [self._templates.read("", path) or "" for entry in entries for path in self._paths(entry) or ()]
        kinds = self._context.setup.gates, FOLLOWED_KINDS
        text = "\n".join((*inline, *files)).encode(errors="replace")
        return chart in TABLE["chart_specs"] or any(own.shown_in(text) for own in kinds)

    def prepare(self) -> None:
        wanted = self._is_installed() is not False and self._needs_values
        for entry in items_of(self._fields, "valuesTemplate", "values", "secrets"):
            for path in self._paths(entry) or ():
                text = self._templates.read("", path) or ""
                if wanted and path.endswith(".gotmpl"):
                    self._templates.prepare(text, os.path.dirname(path), self._scope)

    def _mappings(self, entry: Place) -> Iterator[tuple[list[Place], list[Keys]]]:
        """Yields what an entry holds, or the documents of each file that it names, with the unknown keys.

        A file that was not read has no documents.
        """
        if isinstance(value_at(entry), dict):
            data = self._evaluated(value_at(entry)) if entry.keys[-2] == "valuesTemplate" else value_at(entry)
            yield [entry if data == value_at(entry) else Place(derived(data, entry))], []
            return
        paths = self._paths(entry)
        handlers = [*self._state.fields.get("missingFileHandler", ()), *self._fields.get("missingFileHandler", ())]
        if paths is None or not (paths or (handlers and text_at(handlers[-1]) != "Error")):
            yield [], []
        for path in paths or ():
            text = self._templates.read("", path)
            try:
                if text is None:
                    yield [], []
                elif path.endswith(".gotmpl"):
                    key, template = self._templates.prepare(text, os.path.dirname(path), self._scope)
                    yield list(map(Place, self._templates.documents(path, text, key))), unknown_keys(template)
                else:
                    yield list(map(Place, self._context.setup.files.mappings(path))), []
            except InputError:
                yield [], []

    def _values(self) -> Values:
        values = self._context.values()
        for entry in items_of(self._fields, "valuesTemplate", "values"):
            for documents, unknown in self._mappings(entry):
                if documents:
                    add_documents(values, documents, unknown)
                else:
                    values.unknown(entry, "this file")
        for entry in items_of(self._fields, "secrets"):
            # sops leaves the keys readable, so only those are unknown.
            for documents, _ in self._mappings(entry):
                keys = dict.fromkeys(key for place in documents for key in value_at(place) if key != "sops")
                for key in keys if documents else [""]:
                    values.unknown(entry, "this encrypted file", (key,) if key else ())
        give_in_order(self._givers(values))
        return values

    def _givers(self, values: Values) -> Iterator[Giver]:
        """Yields what helm gets after the release's values files."""
        for entry in items_of(self._fields, "setTemplate", "set", "setString"):
            flag = "--set-string" if entry.keys[-2] == "setString" else "--set"
            yield "--set-file" if value_at(entry, "file") else flag, partial(self._set, entry, values)
        for key, flag in _LAST_FLAGS.items():
            for place in self._fields.get(key, ()):
                if value_at(place) and not isinstance(value_at(place), list):
                    yield flag, partial(values.unknown, place, "this field")
        for place in arguments_of(self._state):
            yield from givers_in(place, values)

    def _set(self, entry: Place, values: Values) -> None:
        own = self._evaluated(value_at(entry)) if entry.keys[-2] == "setTemplate" else value_at(entry)
        name, file, items = as_text(dig(own, "name")), as_text(dig(own, "file")), dig(own, "values")
        content = self._templates.read(self._state.folder, file) if file else ""
        if is_unknown(own) or content is None or (own and not name):
            values.unknown(entry, "this setting", names_in(name) if name and not is_unknown(name) else ())
        elif file:
            values.literal(entry, name, content)
        elif text := setting_text(dig(own, "value"), items):
            values.setting(entry, name, text, as_string=entry.keys[-2] == "setString")

    def _edits(self) -> Iterator[Edits]:
        for kind in ("strategicMergePatches", "jsonPatches"):
            for entry in items_of(self._fields, kind):
                for documents, unknown in self._mappings(entry):
                    place = documents[0] if len(documents) == 1 else None
                    if place is None or unknown or is_unknown(value_at(place)):
                        self._loader.skip(entry.locate(), "this patch was not read")
                    elif kind == "jsonPatches":
                        patch = {"target": value_at(place, "target"), "patch": dump_yaml(value_at(place, "patch"))}
                        yield Edits({"patches": [patch]}, entry)
                    else:
                        yield Edits({"patches": [{"patch": dump_yaml(value_at(place))}]}, entry)

    def _source(self, values: Values) -> Chart:
        urls = {text_at(own, "name"): text_at(own, "url") for own in items_of(self._state.fields, "repositories")}
        version = self._place("version")
        if "{{" in text_at(version):
            version = Place(Document({"version": self._text("version")}, derived({}, version).origin), ("version",))
        namespace = self._state.text("namespace") or self._text("namespace")
        release = values.release(
            chart=self._chart,
            repository=urls.get(self._chart.partition("/")[0], ""),
            version=version,
            name=self._text("name"),
            namespace="" if is_unknown(namespace) else namespace,
            values_place=self._values_place(values),
        )
        apis = items_of(self._fields, "apiVersions") or items_of(self._state.fields, "apiVersions")
        stated = self._text("kubeVersion") or self._state.text("kubeVersion")
        return Chart(release, self._path and local_chart(self._path), stated, tuple(map(text_at, apis)))

    def _creates_namespace(self) -> bool:
        defaults = (place.at("createNamespace") for place in self._state.fields.get("helmDefaults", ()))
        switches = map(value_at, reversed((*defaults, self._place("createNamespace"))))
        return next((switch is True for switch in switches if switch is not None), True)

    def _values_place(self, values: Values) -> Place:
        given = [layer for layer in values.layers if not layer.flag]
        known = [layer for layer in given if layer.unknown is None]
        if known:
            return next((layer for layer in reversed(known) if layer.values), known[-1]).place
        # A new list would replace one that the release inherits.
        return self._top.at("values", 0 if given else FirstItem())

    def _manifests(self) -> Manifests:
        setup = self._context.setup
        if kustomization := setup.walker.kustomization_in(self._path):
            return Manifests(kustomizations=(kustomization,))
        return Manifests(tuple(setup.repository.listing(self._path).manifests))

    def applies(self, destination: str) -> Iterator[Apply]:
        installed, label = self._is_installed(), f"helmfile release {self._text('name')}"
        if installed is False:
            # Its chart is not judged on its own either, as one that no deployer names would be.
            if os.path.isfile(definition := os.path.join(self._path, CHART_NAME)) and self._path:
                self._templates.used[definition] = None
            return
        values = self._values() if self._needs_values else self._context.values()
        chart = self._source(values)
        source: Chart | Manifests = chart
        unread = list(values.unread)
        for place in dict.fromkeys(own.parent() for places in self._fields.values() for own in places):
            unread += unknown_fields(place, "helmfile", "release")
        if self._path and not chart.path:
            source = self._manifests()
            if values.layers:
                self._loader.skip(self._top.locate(), "values are not applied to a folder that is not a chart")
        elif installed is None:
            source = replace(chart, release=replace(chart.release, doubt=_MAY_BE_OFF))
        yield Apply(
            source=source,
            label=label,
            place=self._top,
            edits=tuple(self._edits()),
            destination=destination,
            creates_namespace=chart.release.namespace if self._creates_namespace() else "",
            owner_labels=MANAGED_BY_HELM,  # helmfile makes a chart of any other folder
            unread=tuple(unread),
        )


DEPLOYER = Deployer(owns_file=is_helmfile, read_file=_read_file)
