"""The index answers in input order, and the same with and without its shortcuts."""

import json
from dataclasses import replace

import pytest

from tests.indexes import among_many
from tests.support import binding, dump, obj, policy, text_of
from vaplint.parse import Index, open_source
from vaplint.parse.index import documents_in
from vaplint.parse.joined import Joined

both_modes = pytest.mark.parametrize("exhaustive", [False, True])
BROKEN = (
    "apiVersion: apps/v1\nkind: Deployment\nspec: [needle\n---\n{apiVersion: x.io/v1, kind: Odd, a: [}\n---\na: [\n"
)


def opened(*objects, **options):
    return open_source("f", text_of(*objects).encode(), **options)


def names(documents):
    return [document.name for document in documents]


@both_modes
def test_results_come_in_input_order(exhaustive):
    ready = Index(documents=opened(obj("v1", "Pod", "c")).find(None))
    first = opened(obj("v1", "Service", "a"), json.dumps(obj("v1", "Pod", "b")) + "\n", exhaustive=exhaustive)
    last = opened(dump(obj("v1", "Service", "d"), obj("v1", "Pod", "e")), exhaustive=exhaustive)
    index = Index.of([first, ready, last])
    assert names(index.find(["Pod", "Service"])) == names(index.in_group("")) == list("abcde")


def test_every_query_sees_ready_made_documents():
    index = Index.of([Index(documents=opened(obj("apps/v1", "Deployment", "needle")).find(None))])
    assert index.has_objects()
    assert (index.kinds(), index.groups()) == ({"Deployment"}, {"apps"})
    assert [index.may_mention([word]) for word in ("needle", "hay")] == [True, False]


@both_modes
@pytest.mark.parametrize(
    ("line", "word", "count"),
    [("# needle", "needle", 0), ("a: b\n  c", "b c", 1), ("a: 'it''s'", "it's", 1), ("on: 1", "true", 1)],
)
def test_mentioning_is_exact(exhaustive, line, word, count):
    assert len(list(opened(f"kind: Pod\n{line}\n", exhaustive=exhaustive).find(["Pod"], [word]))) == count


@both_modes
def test_finish_is_applied_once_to_each_object(exhaustive):
    calls = []

    def finish(document):
        calls.append(document.kind)
        return replace(document, doubt="why")

    index = opened(dump(policy(), binding()), exhaustive=exhaustive, finish=finish)
    found = list(index.find(None))
    assert found == list(Index.of([index]).in_group("admissionregistration.k8s.io"))
    assert ([document.doubt for document in found], len(calls)) == (["why", "why"], 2)


@both_modes
def test_the_exhaustive_mode_ignores_what_the_splitter_declared(exhaustive):
    index = opened(obj("v1", "Pod", "a"), exhaustive=exhaustive)
    index.chunks[0].kind = "Wrong"
    assert names(index.find(["Pod"])) == ["a"] * exhaustive


@both_modes
def test_faults_are_those_of_chunks_that_look_like_what_was_asked(exhaustive):
    index = opened(BROKEN, exhaustive=exhaustive)
    deployment, odd, _ = index.all_faults()
    assert index.faults(["Deployment"]) == index.faults(["Deployment", "Odd"], ["needle"]) == [deployment]
    assert index.faults([], groups=["x.io"]) == [odd]
    assert index.faults(["Pod"]) == []
    assert (index.kinds(), index.groups()) == ({"Deployment", "Odd"}, {"apps", "x.io"})


@pytest.mark.parametrize("text", ["replicas: 1\nnote: Pod\n", '{"tools": [{"kind": "Pod", "apiVersion": "v1"}]}'])
def test_a_file_of_data_is_ruled_out_for_every_question(text):
    index = opened(text)
    assert (index.may_hold(["Pod"]), index.may_mention(["Pod"]), list(index.find(None))) == (False, False, [])


@both_modes
@pytest.mark.parametrize(
    "text",
    [
        '{"\\x6bind": Pod, metadata: {name: needle}}\n',
        '{"\\u006bind": "Pod", "metadata": {"name": "needle"}}',
        "!!binary a2luZA==: Pod\nmetadata: {name: needle}\n",
        '{"items": [{"kind": "Pod", "metadata": {"name": "needle"}}]}',
        '{"kind": "PodList", "items": [{"metadata": {"name": "needle"}}]}',
        "kind: PodList\nitems:\n- metadata: {name: needle}\n",
    ],
)
def test_an_object_that_does_not_plainly_state_its_kind_is_not_taken_for_data(exhaustive, text):
    index = opened(text, exhaustive=exhaustive)
    assert names(index.find(["Pod"], ["needle"])) == names(index.find(None, ["needle"])) == ["needle"]


def test_the_entries_with_all_the_strings_come_smallest_first_and_unparsed():
    parsed = []

    def finish(document):
        parsed.append(document.name)
        return document

    large = opened(obj("v1", "Pod", "large", note="red green " * 50), obj("v1", "Pod", "x", note="red"), finish=finish)
    small = opened(obj("v1", "Pod", "small", note="red green"), finish=finish)
    found = Joined([large, small]).smallest_first("Pod", ("red", "green"))
    assert parsed == []
    assert [names(documents_in(entry)) for entry in found] == [["small"], ["large"]]


@both_modes
@pytest.mark.parametrize(
    ("text", "word"),
    [
        ('kind: Pod\nmetadata: {name: a}\nnote: "nee\\x64le"\n', "needle"),
        ("kind: Pod\nmetadata: {name: a}\nnote: !!binary bmVlZGxl\n", "needle"),
        ("kind: Pod\nmetadata: {name: a}\nnote: 0x10\n", "16"),
        (f"kind: Pod\nmetadata: {{name: a}}\nnote: {'hay ' * 5000}needle\n", "needle"),
        ("apiVersion: needle/v1\nkind: PodList\nitems:\n- metadata: {name: a}\n", "needle"),
        ("kind: List\nitems:\n- kind: Job\n  x: &x needle\n- kind: Pod\n  x: *x\n  metadata: {name: a}\n", "needle"),
    ],
    ids=["escape", "binary", "number", "long", "typed list", "alias"],
)
def test_joined_parts_are_searched_for_words_that_their_text_does_not_show(exhaustive, text, word):
    ready = Index(documents=opened(obj("v1", "Pod", "b", note=word)).find(None))
    joined = among_many("Pod", opened(text, exhaustive=exhaustive), ready)
    assert names(joined.find(["Pod"], [word])) == ["a", "b"]


def test_each_joined_part_that_mentions_a_word_is_found_once_and_in_order():
    notes = ["needle needle", "nee", "dle", "needle", "hay " * 5000, "hay", "needle"]
    parts = [opened(f"kind: Pod\nmetadata: {{name: p{number}}}\nnote: {note}") for number, note in enumerate(notes)]
    assert names(among_many("Pod", *parts).find(["Pod"], ["needle"])) == ["p0", "p3", "p6"]
    assert names(among_many("Pod", *parts).find(["Pod"], ["needle", "p5"])) == ["p0", "p3", "p5", "p6"]
