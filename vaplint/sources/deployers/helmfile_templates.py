"""Evaluates templates with the real helmfile, which gets a file of vaplint's own and none of the repository's."""

import base64
import glob
import json
import os
import re
from collections.abc import Sequence
from functools import cache, partial

from vaplint.model.documents import Document, Provenance, dig
from vaplint.model.locations import InputError, KeyPath, Location
from vaplint.model.records import record
from vaplint.parse import load_data, load_value
from vaplint.sources.deployers.deployer import Context
from vaplint.sources.deployers.helmfile_actions import Offline, Scope, is_safe, offline
from vaplint.sources.render.stage import Stage, staged
from vaplint.sources.tools import ToolError, ToolMissing

_DRIVER = """{{- $input := "%s" | b64dec | fromYaml }}{{ $results := list }}
{{- range $call := $input.calls }}
{{- $context := dict "Values" (index $input.values $call.values | deepCopy) "Release" $call.release "Namespace" "" }}
{{- $_ := set $context "StateValues" $context.Values }}
{{- $_ := set $context "Environment" (dict "Name" $call.environment "Values" $context.Values) }}
{{- $results = append $results (tpl $call.text $context) }}
{{- end }}
releases:
- {name: results, chart: none/none, installed: false, labels: {results: "{{ toJson $results | b64enc }}"}}
"""
_WORKING_FOLDER = re.compile(r'\b(?:env|requiredEnv) +"PWD"')
_CALLS_HELPER = re.compile(r'(include|template) +"')
# A helper file only defines templates, so what it prints up to this mark is dropped.
_HELPER_MARK = "<end of helpers>"
_HELPER_END = f'\n{{{{ "{_HELPER_MARK}" }}}}'
_ENVIRONMENT = {
    "HELMFILE_DISABLE_INSECURE_FEATURES": "true",
    "HELMFILE_UPGRADE_NOTICE_DISABLED": "true",
    "HELMFILE_CACHE_HOME": staged("cache"),
    "HELM_PLUGINS": staged("no-plugins"),
    "KUBECONFIG": os.devnull,
}


@record(eq=False)
class TemplateOrigin:
    """A template is not YAML, so its lines are found by their text."""

    data: object
    path: str
    text: str
    provenance: Provenance = "helm"

    def locate(self, keys: KeyPath) -> Location:
        at = len(self.text) - len(self.text.lstrip("\n"))
        for depth, key in enumerate(keys):
            item = dig(self.data, *keys[: depth + 1])
            name = item if isinstance(item, str) else dig(item, "name")
            wanted = f"{re.escape(key)}:" if isinstance(key, str) else rf"(name: *)?\"?{re.escape(str(name))}\"?\s*$"
            if match := re.compile(rf"^[ \t-]*{wanted}", re.MULTILINE).search(self.text, at):
                at = match.start()
        return Location(self.path, self.text.count("\n", 0, at) + 1)

    def comments(self) -> Sequence[tuple[str, Location]]:
        return ()


class Templates:
    """Evaluates all the templates that were prepared so far in one run, when the first of them is needed."""

    def __init__(self, context: Context) -> None:
        self.setup, self._runner = context.setup, context.runner
        self.used: dict[str, None] = {}
        self._pending: dict[str, tuple[str, Scope]] = {}
        self._results: dict[str, str | None] = {}
        self._file = cache(self._read_file)
        self._helpers_in = cache(lambda folder: sorted(glob.glob("_*.tpl", root_dir=folder)))

    def read(self, folder: str, name: str) -> str | None:
        """Returns a file's text, or None when it is not a file of this repository."""
        path, text = self._file(folder, name)
        if text is not None:
            self.used[path] = None
        return text

    def _read_file(self, folder: str, name: str) -> tuple[str, str | None]:
        path = os.path.normpath(os.path.join(folder, name))
        if not self.setup.files.is_file(path) or not self.setup.repository.holds(path):
            return path, None
        return path, self.setup.files.as_utf8(path).decode(errors="replace").replace("\r\n", "\n")

    def prepare(self, source: str, folder: str, scope: Scope, *, keeps_branch: bool = False) -> tuple[str, Offline]:
        """Returns the key of the result, and the template as it is evaluated."""
        read = partial(self.read, folder)
        # helmfile is taken to be run from the top of the repository.
        source = _WORKING_FOLDER.sub(lambda _: json.dumps(self.setup.repository.bound_of(folder)), source)
        template = offline(source, scope, read, keeps_branch=keeps_branch)
        helpers = self._helpers_in(folder) if _CALLS_HELPER.search(source) else []
        text = "".join(offline(read(name) or "", scope, read).text + _HELPER_END for name in helpers) + template.text
        values = scope.values if "Values" in text else None
        key = json.dumps([text, "Environment" in text and scope.environment, values, scope.release], default=str)
        if "{{" not in text or not is_safe(text):
            self._results[key] = None if "{{" in text else text
        elif key not in self._results:
            self._pending[key] = (text, scope)
        return key, template

    def result(self, key: str) -> str | None:
        """Returns None when helmfile cannot evaluate the template. Raises ToolMissing."""
        if key not in self._results:
            self._evaluate(list(self._pending))
            self._pending.clear()
        return self._results[key]

    def document(self, path: str, source: str, key: str) -> Document:
        """Returns the mapping that a template gives. Raises InputError."""
        shown, text = self.setup.files.show(path), self.result(key)
        if text is None:
            raise InputError("helmfile cannot evaluate this template with the values in the input", Location(shown))
        if text == source:
            return load_value(shown, text.encode())
        try:
            data = load_value(shown, text.encode()).data
        except InputError:
            raise InputError(
                "this template gives no YAML mapping with the values in the input", Location(shown)
            ) from None
        return Document(data, TemplateOrigin(data, shown, source))

    def _evaluate(self, keys: Sequence[str]) -> None:
        try:
            self._results.update(zip(keys, self._run([self._pending[key] for key in keys]), strict=True))
        except ToolMissing:
            raise
        except (ToolError, InputError, ValueError):
            # One template fails the whole run, so the halves are tried on their own.
            if len(keys) == 1:
                self._results[keys[0]] = None
            else:
                self._evaluate(keys[: len(keys) // 2])
                self._evaluate(keys[len(keys) // 2 :])

    def _run(self, calls: Sequence[tuple[str, Scope]]) -> list[str]:
        values = {id(scope.values): scope.values for _, scope in calls}
        listed = [
            {
                "text": text,
                "values": list(values).index(id(s.values)),
                "release": s.release,
                "environment": s.environment,
            }
            for text, s in calls
        ]
        content = json.dumps({"values": list(values.values()), "calls": listed}, default=str, ensure_ascii=False)
        driver = _DRIVER % base64.b64encode(content.encode(errors="replace")).decode()
        environment = {name: "" for name in os.environ if name.startswith("HELMFILE_")} | _ENVIRONMENT
        command = ("helmfile", "--file", staged("helmfile.yaml.gotmpl"), "build")
        output = self._runner.run(Stage(command, {"helmfile.yaml.gotmpl": driver.encode()}, environment))
        results = dig(load_data(output.decode(errors="replace")), "releases", 0, "labels", "results")
        return [text.rpartition(_HELPER_MARK)[2] for text in json.loads(base64.b64decode(str(results)))]
