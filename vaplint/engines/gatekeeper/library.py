"""Stand-ins for the templates of the remote gatekeeper-library, so that local patches can be applied to them."""

import re
from typing import Any

from vaplint.settings.data import read_rules

# A Flux source whose object is not in the input is known by its name alone.
_URL = re.compile(r"open-policy-agent/gatekeeper-library\b|^(https://)?[\w-]*gatekeeper-library[\w-]*//")
_FOLDER = re.compile(r"/library(?:/+([^?#]*))?(?:[?#]|$)")


def is_library(url: str) -> bool:
    return _URL.search(url) is not None


def stand_ins(url: str) -> list[dict[str, Any]]:
    """The templates that this URL brings. Empty when it is not the library, or a part of it that is not known."""
    folder = _FOLDER.search(url) if is_library(url) else None
    if folder is None:
        return []
    wanted = re.sub(r"/?(template|kustomization)\.yaml$", "", folder[1] or "").strip("/")
    return [
        _template(kind, entry["engines"])
        for kind, entry in read_rules("gatekeeper-library").items()
        if not wanted or f"{entry['folder']}/".startswith(f"{wanted}/")
    ]


def _template(kind: str, engines: list[str]) -> dict[str, Any]:
    sources: dict[str, dict[str, Any]] = {
        "Rego": {"rego": "package standin"},
        "K8sNativeValidation": {"validations": [{"expression": "true"}]},
    }
    code = {"code": [{"engine": name, "source": sources[name]} for name in engines if name in sources]}
    target = {"target": "admission.k8s.gatekeeper.sh", **(code if code["code"] else sources["Rego"])}
    return {
        "apiVersion": "templates.gatekeeper.sh/v1",
        "kind": "ConstraintTemplate",
        "metadata": {"name": kind.lower()},
        "spec": {"crd": {"spec": {"names": {"kind": kind}}}, "targets": [target]},
    }
