"""The `helm template` command for a release, with the files that it needs."""

import os
import re
from collections.abc import Mapping, Sequence

from vaplint.model.releases import ValuesLayer, merge
from vaplint.parse import dump_json
from vaplint.settings.data import read_rules
from vaplint.settings.versions import lower_bound, parse_version, show
from vaplint.sources.apply import Chart
from vaplint.sources.render.chart_apis import built_in_apis
from vaplint.sources.render.job import Capabilities
from vaplint.sources.render.stage import Stage, staged


def helm_stage(
    source: Chart,
    chart_files: Mapping[str, bytes],
    capabilities: Capabilities,
    served: frozenset[str],
    *,
    is_upgrade: bool,
) -> Stage:
    release = source.release
    stated = source.kubernetes_version or capabilities.kubernetes_version
    version = lower_bound(stated if parse_version(stated) else read_rules("kubernetes")["newest"])
    command = [
        *("helm", "template", "--skip-tests", *([] if source.skip_crds else ["--include-crds"])),
        *(["--is-upgrade"] if is_upgrade else []),
        f"--namespace={release.namespace or 'default'}",
        f"--kube-version={show(version)}",
        f"--api-versions={','.join(sorted(built_in_apis() | served))}",
    ]
    files = {f"chart/{name}": content for name, content in chart_files.items()}
    layers = [layer for layer in release.layers if layer.unknown is None]
    first_flag = _first_flag(layers)
    for number, layer in enumerate(layers):
        if number >= first_flag:
            command.append(layer.flag)
        else:
            files[f"{number}.json"] = dump_json(layer.values).encode(errors="replace")
            command.append(f"--values={staged(f'{number}.json')}")
    command += ["--", _valid_name(release.name), staged("chart")]
    environment = {"KUBECONFIG": os.devnull, "HELM_PLUGINS": staged("no-plugins")}
    return Stage(tuple(command), files, environment)


def _first_flag(layers: Sequence[ValuesLayer]) -> int:
    """Returns from which layer on helm can be given flags. Those before it must be files, to keep their order.

    helm applies all files first, then each `--set`, and then each `--set-string`.
    """
    typed: list[ValuesLayer] = []
    for number, layer in reversed(list(enumerate(layers))):
        if layer.flag.startswith("--set="):
            typed.append(layer)
        elif not layer.flag or any(_conflict(layer, later) for later in typed):
            return number + 1
    return 0


def _conflict(one: ValuesLayer, other: ValuesLayer) -> bool:
    return bool(merge(one.values, other.values) != merge(other.values, one.values))


def _valid_name(release: str) -> str:
    """helm takes only a DNS name, and a deployer's may have a variable in any of its parts."""
    parts = re.sub(r"[^a-z0-9.]+", "-", release.lower())[:53].split(".")
    return ".".join(filter(None, (part.strip("-") for part in parts))) or "release"
