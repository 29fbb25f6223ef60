"""The source of an Argo CD Application with a config management plugin. Most plugins run helm or kustomize."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import takewhile
from typing import Any

from vaplint.model.documents import Place, dig, value_at
from vaplint.model.locations import Unread
from vaplint.sources.apply import Apply, Chart, ChartsBeside, Manifests
from vaplint.sources.deployers.argo_helm import files_named, helm_apply
from vaplint.sources.deployers.argo_plugin_settings import PluginSettings, adds_chart_to_kustomization, settings_of
from vaplint.sources.deployers.argo_source import Source
from vaplint.sources.deployers.deployer import Context
from vaplint.sources.named_paths import paths_named_in
from vaplint.sources.remote import RemoteFolder
from vaplint.sources.values import SETTING_FLAGS, Values, names_in

_NOT_RUN = "this plugin is not run; what it changes beyond helm and kustomize is not seen"


def with_plugin(apply: Apply, source: Source, context: Context) -> Apply:
    """`apply` is what the source would apply without its plugin."""
    own = apply.source
    if isinstance(own, Chart):
        apply = _with_settings(apply, source, context)
    elif isinstance(own, Manifests) and own.kustomizations:
        release = partial(_local_release, label=apply.label, source=source, context=context)
        beside = ChartsBeside(release, adds_output=adds_chart_to_kustomization(source))
        apply = replace(apply, source=replace(own, charts_beside=beside))
    elif isinstance(own, Manifests):
        named = paths_named_in(value_at(source.field("plugin")), apply.folder, context.setup.repository)
        apply = replace(apply, may_apply=(apply.folder, *named))
    elif isinstance(own, RemoteFolder) and context.setup.options.allow_network:
        apply = replace(apply, source=replace(own, chart=own.chart and _with_settings(own.chart, source, context)))
    else:
        return apply  # it is listed as a whole
    if source.spec.document.stored:
        return apply  # a dump has what the plugin made
    unread = Unread(source.field("plugin").locate(), _NOT_RUN, advice="check the plugin's output", shows_gate=False)
    return replace(apply, unread=(*apply.unread, unread))


def _local_release(folder: str, label: str, source: Source, context: Context) -> Apply:
    return _with_settings(helm_apply(source, folder, label, context), source, context)


def _with_settings(apply: Apply, source: Source, context: Context) -> Apply:
    if not isinstance(chart := apply.source, Chart):
        return apply
    settings = settings_of(source)
    values = _values(settings, source, context)
    place = _place_for_new_values(settings, values, source)
    release = replace(
        chart.release,
        name=settings.release or chart.release.name,
        namespace=settings.namespace or chart.release.namespace,
        layers=(*chart.release.layers, *values.layers),
        values_place=place,
        values_as_text=isinstance(value_at(place), str),
    )
    uses, unread = (*apply.uses, *values.paths), (*apply.unread, *values.unread)
    return replace(apply, source=replace(chart, release=release), uses=uses, unread=unread)


def _values(settings: PluginSettings, source: Source, context: Context) -> Values:
    """The order is that of Argo CD's own Helm sources."""
    values = context.values()
    for place, name in settings.files:
        for file in files_named(name, source, False, context):
            values.file(place, file, name=name)
    for place, text in settings.texts:
        values.file_text(text, place)
    for place, text in settings.patches:
        for keys in _patched_keys(values.parsed(text, place)):
            values.unknown(place, "this patch", keys)
    for place, flag, path, text in sorted(settings.settings, key=lambda setting: SETTING_FLAGS.index(setting[1])):
        if flag in ("--set", "--set-string"):
            values.setting(place, path, text, as_string=flag == "--set-string")
        else:
            values.unknown(place, f"the argument {flag}", names_in(path))
    for place in settings.unknown:
        values.unknown(place, "these arguments")
    return values


def _patched_keys(patch: Any) -> Iterator[tuple[str, ...]]:
    """Yields the keys of each value that a JSON patch changes, up to the first index of a list."""
    for operation in patch if isinstance(patch, list) else ():
        for pointer in filter(lambda own: own is not None, (dig(operation, "path"), dig(operation, "from"))):
            names = takewhile(lambda name: name != "-" and not name.isdecimal(), str(pointer).split("/")[1:])
            yield tuple(name.replace("~1", "/").replace("~0", "~") for name in names)


def _place_for_new_values(settings: PluginSettings, values: Values, source: Source) -> Place:
    """Argo CD refuses a source that has both `plugin` and `helm`."""
    files = (layer.place for layer in values.layers if not layer.place.keys)
    return [source.field("plugin"), *files, *(place for place, _ in settings.texts)][-1]
