"""The reader's shortcuts never change what is found, and no input ends in a traceback."""

import json
import os
from unittest import mock

import yaml
from hypothesis import given
from hypothesis import strategies as st

from tests.indexes import among_many
from tests.support import (
    SAMPLES,
    argo,
    backend,
    binding,
    cli,
    constraint,
    crd,
    flux,
    policy,
    release,
    template,
    webhook,
    write,
)
from vaplint.parse import open_source
from vaplint.parse.chunks import Chunk
from vaplint.parse.objects import objects_in
from vaplint.parse.source import decode

KINDS = ["ValidatingAdmissionPolicy", "ConfigMap", "Service", "IPAllowList"]
TRAPS = [
    "needle",
    "hay",
    "a\n---\nkind: Service\n",
    "kind: ConfigMap",
    "x\n- kind: Service\n  apiVersion: v1\n",
    "é\n...\n",
]
SHARED = {"shared": "needle"}
objects = st.fixed_dictionaries(
    {
        "apiVersion": st.sampled_from(["v1", "apps/v1"]),
        "kind": st.sampled_from(KINDS),
        "data": st.sampled_from([*TRAPS, SHARED, {"kind": "Service"}, [{"kind": "Service"}]]),
    }
)
documents = st.one_of(
    objects, st.lists(objects, max_size=4).map(lambda items: {"apiVersion": "v1", "items": items, "kind": "List"})
)


@st.composite
def written(draw, document):
    style = draw(
        st.sampled_from(
            ["block", "block", "literal", "flow", "quoted", "json", "indented", "escaped", "next line", "mixed"]
        )
    )
    if style == "json":
        return json.dumps(document, indent=draw(st.sampled_from([None, 2]))) + "\n"

    class Dumper(yaml.SafeDumper):
        pass

    if style == "literal":
        Dumper.add_representer(
            str, lambda d, s: d.represent_scalar("tag:yaml.org,2002:str", s, "|" if "\n" in s else None)
        )
    options = {"default_flow_style": style == "flow", "default_style": '"' if style in ("quoted", "escaped") else None}
    if style == "mixed":
        Dumper.add_representer(
            dict, lambda d, m: d.represent_mapping("tag:yaml.org,2002:map", m, "items" not in m and draw(st.booleans()))
        )
    options |= {"indent": draw(st.sampled_from([2, 2, 3, 4, 8])), "width": draw(st.sampled_from([20, 80]))}
    text = yaml.dump(document, Dumper=Dumper, sort_keys=draw(st.booleans()), **options)
    if style == "escaped":
        return text.replace("Service", "Serv\\x69ce").replace("needle", "nee\\\n      dle")
    if style == "next line":
        return text.replace("\nkind: ", "\nkind:\n  ", 1) if "'" not in text else text
    return "".join(f"  {line}" for line in text.splitlines(True)) if style == "indented" else text


@given(st.data(), st.lists(documents, min_size=1, max_size=4), st.sampled_from(KINDS), st.booleans())
def test_the_fast_reader_finds_what_a_full_parse_finds(data, own, kind, as_huge):
    content = "---\n".join(data.draw(written(document)) for document in own).encode()
    full = objects_in(Chunk(decode("f", content), 0, len(content)))

    def seen(found):
        return [(document.locate("kind").line, json.dumps(document.data)) for document in found]

    of_kind = [document for document in full if document.kind == kind]
    for exhaustive in (False, True):
        with mock.patch("vaplint.parse.split_yaml._WRITTEN_BY_HAND", 0 if as_huge else len(content)):
            index = open_source("f", content, exhaustive=exhaustive)
        assert seen(index.find([kind])) == seen(of_kind)
        assert seen(index.in_group("apps")) == seen(d for d in full if d.group == "apps")
        with_needle = seen(d for d in of_kind if "needle" in json.dumps(d.data))
        assert (
            seen(among_many(kind, index).find([kind], ["needle"]))
            == seen(index.find([kind], ["needle"]))
            == with_needle
        )
        assert index.kinds() == {document.kind for document in full}


def spellings(letter):
    escapes = [f"\\x{ord(letter):02x}", f"\\u{ord(letter):04X}", f"\\U{ord(letter):08x}"]
    broken = [f"\\{end}  {letter}" for end in ("\n", "\r\n", "\r", "\x85", "\u2028", "\n \\\n")]
    return st.sampled_from([letter, letter, letter, *escapes, *broken, "\\/" if letter == "/" else letter])


@given(st.sampled_from(["", "\\\\", '\\"', "\\\\\\\\"]), st.tuples(*map(spellings, "x41.io/v1")))
def test_a_name_is_found_however_it_is_escaped(before, letters):
    content = f'apiVersion: v1\nkind: Service\nnote: "{before}{"".join(letters)}"\n'.encode()
    index = open_source("f", content)
    assert not index.may_mention(["x41.io/v2"])
    assert [document.data["note"][-9:] for document in index.find(["Service"], ["x41.io/v1"])] == ["x41.io/v1"]


SEEDS = [path.read_bytes() for path in sorted(SAMPLES.rglob("*.yaml"))[::7]] + [
    json.dumps({"kind": "List", "items": [policy(), binding()]}).encode()
]
JUNK = st.sampled_from(
    [
        b"",
        b"\n",
        b"\t",
        b"- ",
        b"[",
        b"{",
        b"'",
        b'"',
        b"*a",
        b"&a ",
        b"---\n",
        b"\xff",
        b"\0",
        b": ",
        b"? ",
        b"|",
        b"<<: ",
    ]
)


def survives(*arguments):
    assert cli(*arguments).exit_code in (0, 1, 2)


@given(st.sampled_from(SEEDS), st.lists(st.tuples(st.floats(0, 1), st.integers(0, 12), JUNK), min_size=1, max_size=4))
def test_damaged_bytes_give_no_traceback(content, damage):
    for share, length, junk in damage:
        at = int(share * len(content))
        content = content[:at] + junk + content[at + length :]
    with open("input.yaml", "wb") as file:
        file.write(content)
    survives("check", "input.yaml")


KYVERNO = {"rules": [{"match": {"any": [{"resources": {"kinds": ["*"]}}]}, "validate": {"cel": {"generate": True}}}]}
WORLD = [
    policy(),
    binding(paramRef={"name": "a"}),
    crd(),
    webhook(),
    *backend(),
    template(),
    constraint(),
    release(validatingWebhookFailurePolicy="Fail", validatingWebhookExemptNamespacesLabels={"a": ["b"]}),
    release("3.5.0", "kyverno", config={"webhooks": {"namespaceSelector": {}}}),
    {"apiVersion": "kyverno.io/v1", "kind": "ClusterPolicy", "metadata": {"name": "k"}, "spec": KYVERNO},
    flux("a", "./elsewhere", postBuild={"substitute": {"a": "b"}}),
    argo("a", chart="gatekeeper", helm={"parameters": [{"name": "a.b", "value": "c"}], "valueFiles": ["x"]}),
]
WRONG = st.sampled_from(
    [None, True, 7, 1.5, "", "x", "${X}", "a/b/c", "\0", "\x1b[2J", [], [None], [[1]], {}, {"a": {"b": 1}}]
)


def with_wrong_types(data, original):
    world = json.loads(json.dumps(original))
    for _ in range(3):
        parent, key = world, data.draw(st.integers(0, len(world) - 1))
        while (
            isinstance(parent[key], dict | list) and parent[key] and (parent is world or data.draw(st.integers(0, 5)))
        ):
            parent = parent[key]
            key = data.draw(st.sampled_from(list(parent) if isinstance(parent, dict) else range(len(parent))))
        parent[key] = json.loads(json.dumps(data.draw(WRONG)))
    return world


@given(st.data(), st.sampled_from(["check", "check", "fix", "recover", "graph"]))
def test_a_wrong_type_anywhere_gives_no_traceback(data, command):
    write("input.yaml", *with_wrong_types(data, WORLD))
    survives(command, "input.yaml")


REPOSITORY = {
    "base/kustomization.yaml": {
        "resources": ["policy.yaml", "https://example.invalid/a"],
        "patches": [{"path": "patch.yaml"}, {"patch": "kind: Service", "target": {"kind": "Service"}}],
        "patchesStrategicMerge": ["patch.yaml"],
        "configMapGenerator": [{"name": "a", "files": ["a=patch.yaml"]}],
        "transformers": ["patch.yaml"],
        "openapi": {"path": "patch.yaml"},
        "helmCharts": [{"name": "gatekeeper", "version": "3.22.0", "valuesFile": "patch.yaml"}],
    },
    "chart/Chart.yaml": {"name": "a", "dependencies": [{"name": "gatekeeper", "alias": "g", "condition": "g.on"}]},
    "chart/values.yaml": {"g": {"on": True, "image": {"release": "v3.22.0"}}},
    "clusters/a/sync.yaml": flux("a", "base", components=["x"], images=[{"name": "a"}], patches=[{"patch": "a: b"}]),
    "clusters/b/sync.yaml": argo("a", path="chart", helm={"valueFiles": ["values.yaml"], "releaseName": "a"}),
    "clusters/c/sync.yaml": argo("a", path="base", kustomize={"images": ["a=b:1"], "namespace": "a"}),
}


@given(st.data())
def test_a_wrong_type_in_a_kustomization_chart_or_pointer_gives_no_traceback(data):
    write("base/policy.yaml", policy(), binding())
    write("base/patch.yaml", policy(failurePolicy="Fail"))
    for path, content in zip(REPOSITORY, with_wrong_types(data, list(REPOSITORY.values())), strict=True):
        write(path, json.dumps(content))
    with mock.patch.dict(os.environ, PATH=""):
        survives("check")
