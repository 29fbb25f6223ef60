"""Evaluates templates with the real helmfile, which gets a file of vaplint's own and none of the repository's.

helmfile takes far longer to start than to evaluate a template. So one run serves many templates, of any helmfile and
environment, and the cache keeps the result of each on its own.
"""

import base64
import json
import math
import os
import re
from collections.abc import Mapping, Sequence
from typing import Any
from weakref import WeakKeyDictionary, proxy

from vaplint.model.documents import dig
from vaplint.model.identity import cached_by_identity
from vaplint.model.locations import InputError
from vaplint.model.records import record
from vaplint.parse import dump_json, load_data
from vaplint.sources.deployers.helmfile_actions import Scope, is_safe
from vaplint.sources.render.cache import sha256
from vaplint.sources.render.stage import Runner, Stage, staged
from vaplint.sources.tools import CORES, ToolError, ToolMissing, ToolRefusal, in_parallel
from vaplint.sources.turns import wait_for

_START = """{{- $input := "%s" | b64dec | fromYaml }}{{ $results := list }}"""
# Each call is written out, so that an error quotes the number of the one that failed.
_CALL = """
{{- $call := index $input.calls NUMBER }}
{{- $context := dict "Values" (index $input.values $call.values | deepCopy) "Release" $call.release "Namespace" "" }}
{{- $_ := set $context "StateValues" $context.Values }}
{{- $_ := set $context "Environment" (dict "Name" $call.environment "Values" $context.Values) }}
{{- $results = append $results (tpl (index $input.texts NUMBER) $context) }}"""
_END = """
releases:
- {name: results, chart: none/none, installed: false, labels: {results: "{{ toJson $results | b64enc }}"}}
"""
_FAILED_CALL = re.compile(rb"at <tpl \(index \$input\.texts (\d+)\)")
_ENVIRONMENT = {
    "HELMFILE_DISABLE_INSECURE_FEATURES": "true",
    "HELMFILE_UPGRADE_NOTICE_DISABLED": "true",
    "HELMFILE_CACHE_HOME": staged("cache"),
    "HELM_PLUGINS": staged("no-plugins"),
    "KUBECONFIG": os.devnull,
}
# After a failure the other calls of a run are sent again, so a run must not be too large.
_FEWEST_CALLS, _MOST_CALLS = 8, 100
_EVALUATORS: WeakKeyDictionary[Runner, "Evaluator"] = WeakKeyDictionary()


@record(eq=False)
class _Call:
    key: bytes  # a digest of all that the result depends on
    text: str
    scope: Scope


def evaluator_of(runner: Runner) -> "Evaluator":
    """Returns the one that all helmfiles of a load share."""
    if runner not in _EVALUATORS:
        _EVALUATORS[runner] = Evaluator(proxy(runner))
    return _EVALUATORS[runner]


class Evaluator:
    """Evaluates all the templates that were added so far, when the first of them is needed."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._pending: dict[bytes, _Call] = {}
        self._results: dict[bytes, str | None] = {}

    def add(self, text: str, scope: Scope) -> bytes:
        """Returns the key of the result."""
        key = _digest([_CALL, text, scope.environment, scope.release, _values_digest(scope.values)])
        if key in self._results or key in self._pending:
            return key
        if "{{" not in text or not is_safe(text):
            self._results[key] = None if "{{" in text else text
        elif entry := self._runner.recall("helmfile", key):
            self._results[key] = json.loads(entry)
        else:
            self._pending[key] = _Call(key, text, scope)
        return key

    def result(self, key: bytes) -> str | None:
        """Returns None when helmfile cannot evaluate the template. Raises ToolMissing."""
        if key not in self._results:
            wait_for([self._evaluate_pending])
        return self._results[key]

    def _evaluate_pending(self) -> None:
        calls = list(self._pending.values())
        self._pending.clear()
        size = min(max(math.ceil(len(calls) / CORES), _FEWEST_CALLS), _MOST_CALLS)
        in_parallel(self._evaluate, [calls[at : at + size] for at in range(0, len(calls), size)])

    def _evaluate(self, calls: Sequence[_Call]) -> None:
        """helmfile stops at the first template that fails, and then prints no result at all."""
        passed: list[_Call] = []
        while calls and (failed := self._attempt(calls)) is not None:
            self._keep(calls[failed], None)
            passed += calls[:failed]
            calls = calls[failed + 1 :]
        if passed:
            self._evaluate(passed)

    def _attempt(self, calls: Sequence[_Call]) -> int | None:
        """Returns the position of the call that helmfile refused, or None when each call now has its result."""
        try:
            results = list(zip(calls, _results_in(self._runner.run_uncached(_stage(calls))), strict=True))
        except ToolMissing:
            raise
        except (ToolError, InputError, ValueError) as error:
            if isinstance(error, ToolRefusal) and (failed := _FAILED_CALL.search(error.stderr)):
                return int(failed[1])
            if len(calls) == 1:
                self._results[calls[0].key] = None
            else:
                self._evaluate(calls[: len(calls) // 2])
                self._evaluate(calls[len(calls) // 2 :])
        else:
            for call, result in results:
                self._keep(call, result)
        return None

    def _keep(self, call: _Call, result: str | None) -> None:
        self._results[call.key] = result
        self._runner.keep("helmfile", call.key, json.dumps(result).encode())


def _digest(value: object) -> bytes:
    return sha256(json.dumps(value, default=str).encode())


_shared_digest = cached_by_identity(_digest)


@cached_by_identity
def _values_digest(values: Mapping[str, Any]) -> str:
    """Scopes are merged from the same files, and so share most of what stands below their top-level keys."""
    return _digest({key: _shared_digest(own).hex() for key, own in values.items()}).hex()


def _stage(calls: Sequence[_Call]) -> Stage:
    values = {id(call.scope.values): call.scope.values for call in calls}
    listed = [
        {"values": list(values).index(id(scope.values)), "release": scope.release, "environment": scope.environment}
        for scope in (call.scope for call in calls)
    ]
    content = dump_json({"values": list(values.values()), "calls": listed, "texts": [call.text for call in calls]})
    steps = (_CALL.replace("NUMBER", str(number)) for number in range(len(calls)))
    driver = "".join((_START % base64.b64encode(content.encode(errors="replace")).decode(), *steps, _END))
    environment = {name: "" for name in os.environ if name.startswith("HELMFILE_")} | _ENVIRONMENT
    command = ("helmfile", "--file", staged("helmfile.yaml.gotmpl"), "build")
    return Stage(command, {"helmfile.yaml.gotmpl": driver.encode()}, environment)


def _results_in(output: bytes) -> list[str]:
    results = dig(load_data(output.decode(errors="replace")), "releases", 0, "labels", "results")
    return list(json.loads(base64.b64decode(str(results))))
