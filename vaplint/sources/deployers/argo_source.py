"""One source of an Argo CD Application, with the files in its folder that override it."""

import os
import re
from collections.abc import Iterator, Mapping
from functools import cached_property

from vaplint.model.documents import Place, items_at, text_at, value_at
from vaplint.model.locations import InputError, Unread
from vaplint.model.records import record
from vaplint.sources.deployers.deployer import Context
from vaplint.sources.repository import below

_DIRECTORY_FIELDS = ("recurse", "include", "exclude", "disableExtensionFilter")
_VARIABLE = re.compile(r"(?<!\$)\$(\{)?(?P<name>ARGOCD_\w+)(?(1)\})")


@record
class Source:
    spec: Place  # the Application's
    place: Place
    root: str | None  # of this repository; None when the source is another
    references: Mapping[str, str]  # the URL of each source that has a `ref`
    overrides: tuple[Place, ...] = ()  # later ones win
    uses: tuple[str, ...] = ()
    unread: tuple[Unread, ...] = ()

    @cached_property
    def url(self) -> str:
        return text_at(self.place, "repoURL")

    @cached_property
    def path(self) -> str:
        return text_at(self.place, "path")

    @property
    def folder(self) -> str | None:
        return below(self.root, self.path) if self.root else None

    @property
    def is_remote_chart(self) -> bool:
        is_helm = value_at(self.place, "helm") is not None or self.url.startswith("oci://")
        return bool(text_at(self.place, "chart") or (self.root is None and self.path and is_helm))

    @property
    def is_directory(self) -> bool:
        """A `directory` that sets something makes Argo CD pass over a chart or a kustomization in the folder."""
        jsonnet = value_at(self.field("directory", "jsonnet"))
        has_jsonnet = isinstance(jsonnet, dict) and any(jsonnet.values())
        return has_jsonnet or any(value_at(self.field("directory", key)) for key in _DIRECTORY_FIELDS)

    def field(self, *keys: str) -> Place:
        """Returns the place whose value for this field counts."""
        if not self.overrides:
            return self.place.at(*keys)
        holders = (holder for holder in reversed(self.overrides) if value_at(holder, *keys) is not None)
        return next(holders, self.place).at(*keys)

    def expanded(self, text: str) -> str:
        """Fills in the variables of Argo CD's build environment that the Application itself decides."""
        if "$" not in text:
            return text
        known = {
            "ARGOCD_APP_NAME": self.spec.document.name,
            "ARGOCD_APP_NAMESPACE": text_at(self.spec, "destination", "namespace"),
            "ARGOCD_APP_PROJECT_NAME": text_at(self.spec, "project"),
            "ARGOCD_APP_SOURCE_PATH": self.path,
            "ARGOCD_APP_SOURCE_REPO_URL": self.url,
            "ARGOCD_APP_SOURCE_TARGET_REVISION": text_at(self.place, "targetRevision"),
        }
        return _VARIABLE.sub(lambda match: known.get(match["name"], f"${{{match['name']}}}"), text)


def sources_of(spec: Place, context: Context) -> Iterator[Source]:
    # The hydrator renders the dry source, and the cluster gets the result.
    single = spec.at("sourceHydrator", "drySource") if value_at(spec, "sourceHydrator") else spec.at("source")
    places = list(items_at(spec, "sources")) or [single]
    references = {text_at(place, "ref"): text_at(place, "repoURL") for place in places}
    for place in places:
        url, path = text_at(place, "repoURL"), text_at(place, "path")
        is_path = path and not text_at(place, "chart") and not context.setup.stand_ins(f"{url}//{path}")
        root = context.setup.repository.root_for(spec.document, url, path) if is_path else None
        names = (".argocd-source.yaml", f".argocd-source-{spec.document.name}.yaml")
        files = tuple(filter(os.path.isfile, (os.path.join(below(root, path), name) for name in names))) if root else ()
        try:
            overrides = tuple(Place(context.setup.files.value(file)) for file in files)
        except InputError as error:
            yield Source(spec, place, root, references, uses=files, unread=(error.as_unread(),))
        else:
            yield Source(spec, place, root, references, overrides, files)
