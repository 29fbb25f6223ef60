"""A kustomization is built when a variable or a patch can turn one of its objects into a gate."""

import json

import pytest

from tests.support import ADMISSION, checked, flux, kustomize, need, rule, text_of, verdicts, webhook, write

HOOK = webhook(rules=[rule("nodes", "", ["UPDATE"])])


@pytest.fixture(autouse=True)
def renderer():
    need("kustomize")


@pytest.mark.parametrize("text", [text_of(HOOK), json.dumps(HOOK)], ids=["YAML", "JSON"])
@pytest.mark.parametrize("word", [ADMISSION, "admissionregistration", HOOK["kind"]])
def test_a_flux_variable_gives_the_api_version_or_the_kind(word, text):
    write("sync.yaml", flux("apps", "apps", postBuild={"substitute": {"WORD": word}}))
    write("apps/hook.yaml", text.replace(word, "${WORD}"))
    kustomize("apps", "hook.yaml")
    assert verdicts(checked()) == [("error", "hook", "apps/hook.yaml")]


@pytest.mark.parametrize("is_inline", [False, True])
@pytest.mark.parametrize("slash", ["/", "\\/", "\\u002f"])
def test_a_patch_gives_the_kind_and_the_api_version(slash, is_inline):
    operations = [{"op": "replace", "path": f"/{key}", "value": HOOK[key]} for key in ("kind", "apiVersion")]
    patch = json.dumps(operations).replace("/", slash)
    write("apps/hook.yaml", HOOK | {"apiVersion": "example.com/v1", "kind": "Draft"})
    write("apps/patch.json", patch)
    entry = {"patch": patch} if is_inline else {"path": "patch.json"}
    kustomize("apps", "hook.yaml", patches=[{**entry, "target": {"kind": "Draft"}}])
    assert verdicts(checked()) == [("error", "hook", "apps/hook.yaml")]
