"""Evaluates Go templates with the engine in helm, which has the Sprig functions and cannot read the environment."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from vaplint.model.documents import dig
from vaplint.model.locations import InputError
from vaplint.parse import load_data
from vaplint.sources.render.stage import Runner, Stage, staged
from vaplint.sources.tools import ToolError

_DRIVER = b"""{{- $results := list }}
{{- range $call := .Files.Get "calls.json" | fromJsonArray }}
{{- $results = append $results (include $call.name $call.context) }}
{{- end }}
results: {{ toJson $results }}
"""


def evaluate(
    calls: Sequence[tuple[str, Mapping[str, Any]]], runner: Runner, defined: Mapping[str, str] | None = None
) -> list[str]:
    """Returns the result of each template with its context, from one run of helm. Raises ToolError if any fails.

    `defined` holds named templates, which the others can `include`.
    """
    definitions = ('{{ define "' + name + '" }}' + text + "{{ end }}" for name, text in (defined or {}).items())
    names = {text: f"t{number}" for number, text in enumerate(dict.fromkeys(text for text, _ in calls))}
    listed = [{"name": f"templates/templates/_{names[text]}.tpl", "context": context} for text, context in calls]
    files = {
        "chart/Chart.yaml": b'{"apiVersion": "v2", "name": "templates", "version": "1.0.0"}',
        "chart/calls.json": json.dumps(listed, default=str).encode(),
        "chart/templates/results.yaml": _DRIVER,
        "chart/templates/_defined.tpl": "".join(definitions).encode(),
        **{f"chart/templates/_{name}.tpl": text.encode(errors="replace") for text, name in names.items()},
    }
    environment = {"KUBECONFIG": staged("no-config"), "HELM_PLUGINS": staged("no-plugins")}
    output = runner.run(Stage(("helm", "template", "templates", staged("chart")), files, environment)) if calls else b""
    try:
        return list(dig(load_data(output.decode(errors="replace")), "results") or ())
    except InputError as error:
        raise ToolError(f"helm's output is {error.reason}") from None
