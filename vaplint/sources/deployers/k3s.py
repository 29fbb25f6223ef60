"""The HelmCharts of k3s and RKE2, with their HelmChartConfigs."""

import base64
import zlib
from collections.abc import Iterator
from dataclasses import replace

from vaplint.model.documents import Document, Place, items_at, text_at, value_at
from vaplint.model.locations import Unread
from vaplint.model.releases import as_text
from vaplint.sources.apply import Apply, Chart
from vaplint.sources.deployers.deployer import Context, Deployer, label_of, may_be_same_namespace
from vaplint.sources.fields import unknown_fields
from vaplint.sources.values import Values

_MAX_UNPACKED = 100 << 20  # helm's own limit


def _read(document: Document, context: Context) -> Iterator[Apply]:
    spec, values = Place(document, ("spec",)), context.values()
    configs = [
        Place(config, ("spec",))
        for config in context.find("HelmChartConfig", document.name)
        if config.name == document.name and may_be_same_namespace(config.namespace, document.namespace)
    ]
    for holder in (spec, *configs):
        values.inline(holder.at("valuesContent"))
        values.inline(holder.at("values"))
        _secrets(holder, values, context)
    values.unread += (entry for config in configs for entry in unknown_fields(config, "k3s", "HelmChartConfig"))
    settings = value_at(spec, "set")
    for key, value in sorted(settings.items()) if isinstance(settings, dict) else ():
        is_typed = not isinstance(value, str) or value.lower() in ("true", "false", "null")
        values.setting(spec.at("set", key), key, as_text(value), as_string=not is_typed)
    release = values.release(
        chart=text_at(spec, "chart") or document.name,
        repository=text_at(spec, "repo"),
        version=spec.at("version"),
        name=document.name,
        namespace=text_at(spec, "targetNamespace") or document.namespace,
        values_place=spec.at("valuesContent"),
    )
    if text_at(spec, "chart") or text_at(spec, "chartContent"):
        yield Apply(
            source=Chart(replace(release, values_as_text=True)),
            label=label_of("k3s", document),
            place=spec,
            creates_namespace=release.namespace if value_at(spec, "createNamespace") is True else "",
            unread=(*values.unread, *unknown_fields(spec, "k3s", "HelmChart")),
        )
    if context.setup.gates.shown_in(_unpacked(text_at(spec, "chartContent"))) and not document.stored:
        reason = "the chart that is packed in chartContent shows a gate, and was not rendered"
        unread = Unread(spec.at("chartContent").locate(), reason, advice="check the rendered output")
        yield Apply(source=None, label=label_of("k3s", document), place=spec, unread=(unread,))


def _unpacked(content: str) -> bytes:
    """Returns the tar archive in a chartContent, or nothing when it holds none."""
    try:
        return zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(base64.b64decode(content), _MAX_UNPACKED)
    except (ValueError, zlib.error):
        return b""


def _secrets(holder: Place, values: Values, context: Context) -> None:
    for entry in items_at(holder, "valuesSecrets"):
        found = context.data_of("Secret", text_at(entry, "name"), holder.document.namespace) or {}
        for key in map(text_at, items_at(entry, "keys")):  # k3s passes over an entry with no keys
            if key in found:
                values.file_text(*found[key], conceal=context.setup.concealer.value)
            else:
                values.unknown(entry, f"Secret {text_at(entry, 'name')}")


DEPLOYER = Deployer(read=_read)
