"""Flux and Argo CD write some of their fields into the kustomization at their path, and build that.

An overlay would differ: its components would miss the kustomization's namespace and patches, its patches would come
after the replacements, and its prefix would not replace the kustomization's own.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from vaplint.model.documents import dig
from vaplint.sources.render.kustomization import Kustomization

_REPLACED = ("namespace", "namePrefix", "nameSuffix")
_APPENDED = ("components", "patches", "patchesStrategicMerge", "patchesJson6902")
WRITTEN_IN_PLACE = (*_REPLACED, *_APPENDED, "images")


def edited(own: Kustomization, added: Kustomization) -> Kustomization:
    """`added` has the deployer's fields, read as a kustomization of the same folder."""
    safe = {**own.safe, **added.safe}
    safe |= {key: [*(own.safe.get(key) or ()), *added.safe[key]] for key in _APPENDED if key in added.safe}
    if isinstance(own.safe.get("images"), list) and isinstance(added.safe.get("images"), list):
        safe["images"] = _merged_images(own.safe["images"], added.safe["images"])
    return replace(
        own,
        safe=safe,
        includes=[*own.includes, *added.includes],
        resources=[*own.resources, *added.resources],
        patches=[*own.patches, *added.patches],
        stand_ins=[*own.stand_ins, *added.stand_ins],
        pulled=own.pulled | added.pulled,
        assumptions=[*own.assumptions, *added.assumptions],
        unread=[*own.unread, *added.unread],
        incomplete=own.incomplete or added.incomplete,
    )


def _merged_images(own: list[Any], added: list[Any]) -> list[Any]:
    images = list(own)
    for image in added:
        same = (n for n, other in enumerate(images) if dig(other, "name") == dig(image, "name") is not None)
        if (number := next(same, None)) is None:
            images.append(image)
        else:
            images[number] = _merged_image(images[number], image)
    return images


def _merged_image(own: Mapping[str, Any], added: Mapping[str, Any]) -> dict[str, Any]:
    """A tag and a digest both say which version it is, so either replaces the two."""
    given = {key: value for key, value in added.items() if value}
    replaced = ("newTag", "digest") if "newTag" in given or "digest" in given else ()
    return {key: value for key, value in own.items() if key not in replaced} | given
