import json
import os
import resource
import subprocess
import sys
from pathlib import Path

import pytest

import vaplint
from tests.support import backend, binding, cli, dump, lint, obj, policy, process, text_of, typed_list, webhook, write
from vaplint.parse import load_data

OBJECTS = [policy(), binding()]
CLEAN = text_of(*OBJECTS)
JSON = [json.dumps(item) for item in OBJECTS]
TYPED = list(map(typed_list, OBJECTS))
FORMS = {
    "BOM": b"\xef\xbb\xbf" + CLEAN.encode(),
    "BOM in a later document": CLEAN.replace("---\n", "---\n\ufeff").encode(),
    "BOM before a separator": CLEAN.replace("---\n", "\ufeff---\n").encode(),
    "UTF-16": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 without a BOM": CLEAN.encode("utf-16-be"),
    "CRLF": CLEAN.replace("\n", "\r\n").encode(),
    "CR": CLEAN.replace("\n", "\r").encode(),
    "empty documents": f"---\n---\n# nothing\n---\n{CLEAN}---\n".encode(),
    "end markers": CLEAN.replace("---\n", "...\n---\n").encode() + b"...\n",
    "only an end marker": CLEAN.replace("---\n", "...\n").encode(),
    "a directive": b"%YAML 1.1\n---\n" + CLEAN.encode(),
    "Latin-1 in a comment": b"# caf\xe9\n" + CLEAN.encode(),
    "concatenated JSON": "".join(JSON).encode(),
    "JSON Lines": "\n".join(JSON).encode(),
    "JSON documents": "\n---\n".join(JSON).encode(),
    "JSON array": json.dumps(OBJECTS, indent="\t").encode(),
    "JSON with a surrogate pair": json.dumps(dump(*OBJECTS) | {"note": "\U0001f600"}).encode(),
    "List": text_of(dump(*OBJECTS)).encode(),
    "typed lists": text_of(*TYPED).encode(),
    "typed JSON lists": "".join(map(json.dumps, TYPED)).encode(),
    "escaped kind": CLEAN.replace(
        "kind: ValidatingAdmissionPolicy\n", 'kind: "Validating\\x41dmissionPolicy"\n'
    ).encode(),
    "twice": f"{CLEAN}---\n{CLEAN}".encode(),
    "kubectl's warnings": b"Warning: v1 Endpoints is deprecated: use slices\nW1225 10:00:00.1 7 x.go:70] a: b: c\n"
    + CLEAN.encode(),
    "managedFields": CLEAN.replace(
        "  name: guard\n", "  name: guard\n  managedFields:\n  - fieldsV1: {'f:spec': {.: {}}}\n"
    ).encode(),
    "beside other things": f"- a list\n---\njust text\n---\nkind: ConfigMap\ndata: [\n---\n{CLEAN}".encode(),
}


def essence(report):
    return [(finding.rule, finding.severity, finding.message) for finding in report.findings], report.unread


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_clean_files_result(name):
    Path("dump").write_bytes(FORMS[name])
    report = vaplint.check("dump")
    assert essence(report) == essence(lint(CLEAN))
    assert "matchConstraints" in report.findings[0].location.excerpt


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("[y, No, on, ~, =, <<, 2024-13-45, 1:30]", [True, False, True, None, "=", "<<", "2024-13-45", "1:30"]),
        ("[0o644, 0644, 089, 1e3, 0x10, 1_000, 1.5, '1']", [420, 420, 89, 1000, 16, 1000, 1.5, "1"]),
        ("{on: 1, 3: 2}", {"true": 1, "3": 2}),
        ("{x: 2, <<: {x: 1}}", {"x": 1}),
        ("[&a 1, &a 2, *a, !Ref 3, !!binary aGk=]", [1, 2, 2, "3", "hi"]),
    ],
)
def test_yaml_is_read_as_kubectl_reads_it(text, value):
    assert load_data(text) == value


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("kind: ValidatingAdmissionPolicy\nspec:\n\tx: 1\n", 3, "tab"),
        ("kind: ValidatingAdmissionPolicy\nspec:\n  x: 'open\n  y: 1\n", 3, "quoted scalar"),
        ("kind: ValidatingAdmissionPolicy\nspec:\n  resources: [*]\n", 3, "alias"),
        (CLEAN.replace("---\n", ""), 1, "`---` is missing"),
        ("kind: ConfigMap\ndata: {}\n ---\n kind: ValidatingAdmissionPolicy\n", 3, "invalid YAML"),
        (json.dumps(dump(*OBJECTS), indent=1)[:400], 21, "invalid JSON"),
        (f"{JSON[1]}\n{JSON[0][:-9]}\n", 2, "invalid JSON"),
        ("kind: ValidatingAdmissionPolicy\nx: " + "[" * 100_000, 2, "nest"),
        ('{"kind": "ValidatingAdmissionPolicy", "x": ' + "[" * 100_000, 1, "nest"),
    ],
    ids=range(9),
)
def test_a_broken_file_is_named_and_the_others_are_checked(text, line, words):
    write("repo/bad.json" if text[0] == "{" else "repo/bad.yaml", text)
    write("repo/größe/GOOD.YML", policy("other"), binding("other"))
    report = vaplint.check("repo")
    (fault,) = report.unread
    assert (report.exit_code(), fault.location.line, len(report.findings)) == (2, line, 1)
    assert words in fault.reason


def test_no_object_and_no_such_path_are_faults():
    write("empty/notes.yaml", "a: 1\n")
    for path, words in (("empty", "no Kubernetes object"), ("absent", "no such file")):
        result = cli("check", path)
        assert result.exit_code == 2
        assert words in result.stderr


def test_a_dump_that_kubectl_could_not_finish_is_incomplete():
    report = lint("Error from server (Forbidden): nodes is forbidden\n" + text_of(obj("v1", "ConfigMap", "a")))
    assert "Forbidden" in report.unread[0].reason


def test_stdin():
    result = process("check", "-", input=CLEAN.encode())
    assert (result.returncode, b"<stdin>:9" in result.stdout) == (1, True)


@pytest.mark.parametrize("most", [1, 100])
def test_a_file_system_may_return_a_file_in_parts(monkeypatch, most):
    write("policy.yaml", CLEAN)
    whole, read = vaplint.check(".").findings, os.read
    monkeypatch.setattr(os, "read", lambda descriptor, size: read(descriptor, min(size, most)))
    assert vaplint.check(".").findings == whole != ()


def test_odd_files_neither_hang_nor_lead_outside():
    write("outside/policy.yaml", CLEAN)
    write("repo/ok.yaml", obj("v1", "ConfigMap", "a"))
    os.mkfifo("repo/pipe.yaml")
    Path("repo/binary.yaml").write_bytes(bytes(range(256)))
    for link, target in (
        ("loop", "."),
        ("self.yaml", "self.yaml"),
        ("out", "../outside"),
        ("out.yaml", "../outside/policy.yaml"),
    ):
        os.symlink(target, f"repo/{link}")
    report = vaplint.check("repo")
    assert (report.findings, report.exit_code()) == ((), 0)
    assert {Path(e.location.path).name for e in report.unread} == {
        "pipe.yaml",
        "binary.yaml",
        "self.yaml",
        "out",
        "out.yaml",
    }


def test_a_file_that_cannot_be_opened_is_broken(monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Permission denied")

    write("repo/policy.yaml", CLEAN)
    monkeypatch.setattr(os, "open", refuse)
    assert any(entry.broken and "Permission denied" in entry.reason for entry in vaplint.check("repo").unread)


def test_a_closed_pipe_keeps_the_verdict():
    write("a.yaml", CLEAN)
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run(
        [sys.executable, "-m", "vaplint", "check"], stdout=writer, stderr=subprocess.PIPE, check=False
    )
    os.close(writer)
    assert (result.returncode, result.stderr) == (1, b"")


def bomb(join):
    levels = "".join(f"l{n}: &l{n} {join(', '.join([f'*l{n - 1}'] * 9))}\n" for n in range(1, 12))
    return "kind: ValidatingAdmissionPolicy\nl0: &l0 {a: b}\n" + levels


@pytest.mark.parametrize(
    "text", [bomb("[{}]".format), bomb("{{<<: [{}]}}".format), None], ids=["aliases", "merges", "size"]
)
def test_past_a_limit_the_refusal_is_clear_under_a_memory_cap(text):
    with open("big.yaml", "w") as file:
        file.write(text) if text else file.truncate(2 << 30)
    result = process("check", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30)))
    assert result.returncode == 2
    assert (b"aliases expand" if text else b"larger than") in result.stderr


def test_output_is_the_same_whatever_the_order_seed_and_locale():
    write("a.yaml", policy("één"), binding("other"), policy("other"))
    write("b.yaml", binding("één"), policy("other"))
    outputs = {
        process("check", *paths, "--format", form, env={**os.environ, "PYTHONHASHSEED": seed, "LC_ALL": locale}).stdout
        for form in ("text", "json")
        for paths, seed, locale in ((["a.yaml", "b.yaml"], "1", "C"), (["b.yaml", "a.yaml"], "2", "C.UTF-8"))
    }
    assert len(outputs) == 2


def test_a_large_dump_is_not_parsed_whole_for_one_odd_item():
    filler = "- apiVersion: v1\n  kind: ConfigMap\n  data: {broken: [, image: 'vaplint:1'}\n" * 20_000
    odd = "- apiVersion: example.com/v1\n  kind: AllowList\n"
    items = "".join("- " + text_of(item).replace("\n", "\n  ").rstrip(" ") for item in OBJECTS)
    assert essence(lint(f"apiVersion: v1\nitems:\n{filler}{odd}{items}kind: List\n")) == essence(lint(CLEAN))


def test_progress_names_each_stage():
    write("a.yaml", CLEAN)
    told = []
    vaplint.check(".", vaplint.Options(progress=told.append))
    assert told == ["reading a.yaml", "judging the gates"]


@pytest.mark.parametrize(
    "text",
    [
        "tasks: [\n  run: a \\\n    b\n",
        "notes: [Namespace, ConstraintTemplate\n",
        "apiVersion: apps/v1\nkind: Deployment\nspec: [a \\\n",
    ],
)
def test_a_broken_file_that_cannot_matter_is_passed_over(text):
    report = lint(CLEAN, text, webhook(namespaceSelector={"matchLabels": {"a": "b"}}), *backend())
    assert report.unread == ()
