"""Keeps of a live object only what vaplint reads, so that a dump holds no environment variable or data."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import cache
from typing import Any

from vaplint.model.documents import dig
from vaplint.model.engines import EngineInputs
from vaplint.settings.data import profile_signals

_POD = {
    "hostNetwork": True,
    "dnsPolicy": True,
    "serviceAccountName": True,
    "automountServiceAccountToken": True,
    "containers": {"name": True, "image": True, "ports": {"name": True, "containerPort": True}},
    "volumes": {"name": True, "secret": True},
}
_WORKLOAD = {"spec": {"replicas": True, "template": {"metadata": {"labels": True}, "spec": _POD}}}
_SHAPES: dict[str, dict[str, Any]] = {
    **dict.fromkeys(("Deployment", "DaemonSet", "StatefulSet"), _WORKLOAD),
    "APIService": {"spec": {"group": True, "version": True, "service": True}},
    "Certificate": {"spec": {"secretName": True}},
    "CustomResourceDefinition": {
        "spec": {
            **dict.fromkeys(("group", "names", "scope", "conversion"), True),
            "versions": {"name": True, "served": True, "storage": True},
        },
        "status": {"storedVersions": True},
    },
    "Node": {"status": {"nodeInfo": {"kubeletVersion": True, "osImage": True}}},
    "Service": {"spec": {"selector": True, "type": True, "ports": {"port": True, "targetPort": True}}},
}
_METADATA = dict.fromkeys(("name", "namespace", "uid", "labels", "ownerReferences"), True)
_KEPT_ANNOTATIONS = ("vaplint.io/", "argocd.argoproj.io/tracking-id", "meta.helm.sh/")


def slim(item: dict[str, Any], engines: Sequence[EngineInputs]) -> dict[str, Any]:
    group, kind = str(item.get("apiVersion")).rpartition("/")[0], str(item.get("kind"))
    whole = ("admissionregistration.k8s.io", *(suffix for engine in engines for suffix in engine.kept_groups))
    shape = {"spec": True, "webhooks": True} if group.endswith(whole) else _SHAPES.get(kind, {})
    kept: dict[str, Any] = _pick(item, {"apiVersion": True, "kind": True, "metadata": _METADATA, **shape})
    prefixes = (*_KEPT_ANNOTATIONS, *(prefix for engine in engines for prefix in engine.kept_annotations))
    annotations = {
        key: value if key.startswith(prefixes) else _words_for_profiles(key, value)
        for key, value in (dig(item, "metadata", "annotations") or {}).items()
        if kind == "Node" or key.startswith(prefixes)
    }
    if annotations:
        kept["metadata"]["annotations"] = annotations
    path = ("spec", "template", "spec", "containers")
    for own, original in zip(dig(kept, *path) or (), dig(item, *path) or (), strict=False):
        image = own.get("image", "")
        if patterns := [e.kept_arguments for e in engines if e.kept_arguments and any(w in image for w in e.images)]:
            wanted = re.compile("|".join(patterns))
            own["args"] = [text for text in original.get("args") or () if wanted.search(text.partition("=")[0].lower())]
    return kept


def _words_for_profiles(key: str, value: str) -> str:
    """Returns only the words that a profile looks for, because a node's annotation may hold a token."""
    return " ".join(
        pattern.strip("*")
        for name, pattern in _annotation_signals()
        if fnmatchcase(key, name) and fnmatchcase(value, pattern)
    )


@cache
def _annotation_signals() -> list[tuple[str, str]]:
    """Returns the patterns for the name and the value of each annotation whose value a profile tests."""
    return sorted({(s["annotation"], s["value"]) for s in profile_signals() if "annotation" in s and "value" in s})


def _pick(value: Any, shape: Any) -> Any:
    if shape is True:
        return value
    if isinstance(value, list):
        return [_pick(item, shape) for item in value]
    return (
        {key: _pick(value[key], own) for key, own in shape.items() if key in value}
        if isinstance(value, dict)
        else value
    )
