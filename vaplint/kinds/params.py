"""What the input shows of each paramKind: its CRD and its objects."""

from collections.abc import Collection, Iterator, Mapping

from vaplint.kinds.fields import Fields, read_each
from vaplint.kinds.webhooks import read_service_reference
from vaplint.model.documents import Document, dig
from vaplint.model.gates import ParamKind, Params, ParamSource
from vaplint.model.locations import Unread
from vaplint.model.objects import Crd, Labels, ObjectName
from vaplint.model.snapshot import Snapshot
from vaplint.settings.builtin_kinds import built_in_kinds, is_served
from vaplint.settings.versions import Version

CRD = "CustomResourceDefinition"
# The names of the objects that bindings ask for; None when some binding uses a selector.
Wanted = Mapping[ParamKind, Collection[str] | None]


def read_params(source: Snapshot, wanted: Wanted, version: Version, faults: list[Unread]) -> dict[ParamKind, Params]:
    custom = {(kind.group, kind.kind) for kind in wanted} - built_in_kinds().keys()
    groups = {group for group, _ in custom}
    documents = source.objects.find([CRD], groups) if custom else ()
    named = (d for d in documents if (d.text_at("spec", "group"), d.text_at("spec", "names", "kind")) in custom)
    # The fullest definition comes last and wins, so that a patch does not replace the whole CRD.
    by_fullness = sorted(named, key=_fullness)
    crds = {(crd.group, crd.kind): crd for crd in read_each(by_fullness, _crd, faults)}
    services = source.objects.find(["APIService"], groups) if custom else ()
    aggregated = {d.text_at("spec", "group") for d in services if d.text_at("spec", "service", "name")}
    crds_complete = bool(custom) and lists_all(source, CRD)
    return {
        kind: _params(
            source,
            kind,
            names,
            crds.get((kind.group, kind.kind)),
            crds_complete and kind.group not in aggregated,
            version,
        )
        for kind, names in wanted.items()
    }


def _fullness(crd: Document) -> tuple[bool, int, str]:
    """What a schema holds does not count, since a rendered CRD may have lost that."""
    versions = dig(crd.data, "spec", "versions")
    listed = [version for version in (versions if isinstance(versions, list) else ()) if isinstance(version, dict)]
    text = repr({**dig(crd.data, "spec"), "versions": [{**version, "schema": None} for version in listed]})
    return any("schema" in version for version in listed), len(text), text


def conversion_webhooks(source: Snapshot, faults: list[Unread]) -> list[Crd]:
    """Returns the CRDs of a dump that name a Service to convert their objects."""
    documents = (document for document in source.plain.find([CRD], ["clientConfig"]) if document.live)
    return [crd for crd in read_each(documents, _crd, faults) if crd.conversion]


def lists_all(source: Snapshot, kind: str) -> bool:
    """Whether the input is a dump with every object of this kind."""
    if kind in source.complete_kinds:
        return True
    first = next(source.plain.find([kind]), None)
    # One object that was fetched by name says nothing of the others.
    return first is not None and first.live and (first.listed or _has_several(source, kind))


def _has_several(source: Snapshot, kind: str) -> bool:
    return [document.live for document, _ in zip(source.plain.find([kind]), range(2), strict=False)] == [True] * 2


def _params(
    source: Snapshot,
    kind: ParamKind,
    names: Collection[str] | None,
    crd: Crd | None,
    crds_complete: bool,
    version: Version,
) -> Params:
    namespaced = crd.namespaced if crd else None
    served = is_served(kind.group, kind.version, kind.kind, version)
    if served or (served is not None and not crd):
        built_in = built_in_kinds().get((kind.group, kind.kind))
        namespaced = built_in.namespaced if built_in else None
        origin = ParamSource.BUILT_IN if served else ParamSource.NOT_SERVED
    elif crd:
        origin = ParamSource.CRD_PRESENT if kind.version in crd.served else ParamSource.NOT_SERVED
    elif "." not in kind.group:
        origin = ParamSource.NOT_SERVED  # a CRD's group has a dot
    else:
        origin = ParamSource.CRD_MISSING if crds_complete else ParamSource.CRD_UNSEEN
    if names is not None and not names:
        return Params(origin, namespaced, crd)

    def find_objects() -> Iterator[tuple[ObjectName, Labels]]:
        found = source.objects.find([kind.kind], names or ())
        return ((ObjectName(d.namespace, d.name), d.labels) for d in found if d.group == kind.group)

    return Params(origin, namespaced, crd, find_objects, lists_all(source, kind.kind))


def _crd(fields: Fields) -> Crd | None:
    spec = fields.child("spec")
    versions = spec.children("versions")
    served = [v.required("name") for v in versions if v.optional("served", bool) is not False]
    stored = [v.text("name") for v in versions if v.optional("storage", bool)]
    if not versions:
        served = stored = list(filter(None, [spec.text("version")]))
    if not versions and not served:
        return None  # a patch fragment
    conversion = spec.child("conversion")
    client = conversion.child("webhook", "clientConfig")
    return Crd(
        name=fields.place.document.name,
        group=spec.text("group"),
        kind=spec.child("names").text("kind"),
        plural=spec.child("names").text("plural"),
        namespaced=spec.choice("scope", ("Namespaced", "Cluster"), "Namespaced") == "Namespaced",
        served=tuple(served),
        stored=tuple(dict.fromkeys((*stored, *fields.child("status").texts("storedVersions")))),
        conversion=read_service_reference(client) if conversion.text("strategy") == "Webhook" else None,
        place=fields.place,
    )
