import json
import os
import pty
import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest

import vaplint
from tests.support import binding, cli, constraint, dump, obj, policy, release, report_json, rule, template, write
from vaplint.report import FORMATS
from vaplint.settings.data import rule_ids

HOSTILE = "a\x1b[2J\n::error::<script>\"'`$(x)]]>\u202e"


def test_json_keeps_its_contract():
    write("a.yaml", policy(), binding())
    report = report_json()
    finding = report["findings"][0]
    assert {"schema_version": 1, "unread": []}.items() <= report.items()
    assert finding["gate"] == {"kind": "ValidatingAdmissionPolicy", "name": "guard"}
    assert {"path": "a.yaml", "line": 9}.items() <= finding["location"].items()
    assert {"rule", "severity", "message", "outcome", "cycle", "remedies"} <= finding.keys()
    lease = {"id": "node-lease", "operation": "UPDATE", "group": "coordination.k8s.io", "resource": "leases"}
    lease |= {"namespace": "kube-node-lease", "impact": "outage", "certainty": "certain"}
    assert any(lease.items() <= entry.items() for entry in finding["blocked"])
    assert any("--kubernetes-version" in text for text in report["assumptions"])


@pytest.mark.parametrize("form", FORMATS)
def test_exit_codes_are_the_same_in_every_format(form):
    write("error.yaml", policy(), binding())
    write("warning.yaml", policy(rules=[rule("pods")]), binding())
    runs = [
        ["error.yaml"],
        ["error.yaml", "--fail-on=never"],
        ["warning.yaml"],
        ["warning.yaml", "--fail-on=warning"],
        ["absent"],
    ]
    assert [cli("check", "--format", form, *arguments).exit_code for arguments in runs] == [1, 0, 0, 1, 2]


@pytest.mark.parametrize("flags", [["--distribution=nope"], ["--kubernetes-version=new"], ["--context=a"]])
def test_wrong_usage(flags):
    write("a.yaml", policy())
    assert cli("check", *flags).exit_code == 2


def test_ten_templates_read_as_one_problem():
    write("a.yaml", *(make(f"Kind{number}") for number in range(10) for make in (template, constraint)))
    text = cli("check").stdout
    assert (text.count("error["), len(re.findall(r"a\.yaml:\d+  gatekeeper-kind", text))) == (1, 10)
    assert len(text.splitlines()) < 60


@pytest.mark.parametrize(("no_colour", "coloured"), [("", True), ("1", False)])
def test_colour_only_on_a_terminal(no_colour, coloured):
    write("a.yaml", policy(), binding())
    assert "\x1b" not in cli("check").stdout
    reader, writer = pty.openpty()
    environment = {**os.environ, "NO_COLOR": no_colour, "TERM": "xterm"}
    subprocess.run([sys.executable, "-m", "vaplint", "check"], stdout=writer, env=environment, check=False)
    assert (b"\x1b[" in os.read(reader, 4096)) == coloured
    os.close(reader)
    os.close(writer)


def test_sarif_fingerprints_survive_moved_lines():
    results = []
    for padding in ("", "# moved\n\n"):
        write("a b.yaml", padding, policy(), binding())
        (result,) = json.loads(cli("check", "--format=sarif").stdout)["runs"][0]["results"]
        results.append(result)
    assert results[0]["partialFingerprints"] == results[1]["partialFingerprints"]
    assert results[0]["locations"] != results[1]["locations"]
    assert results[0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "a%20b.yaml"


def test_junit_fails_what_fails_the_run():
    write("a.yaml", policy(), binding(), policy("pods", [rule("pods")]), binding("pods"))
    suite = ElementTree.fromstring(cli("check", "--format=junit").stdout).find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("2", "1")


@pytest.mark.parametrize(
    "command",
    [
        *(["check", f"--format={form}"] for form in FORMATS),
        *(["graph", f"--format={f}"] for f in ("mermaid", "dot", "html")),
        ["recover"],
        ["fix"],
    ],
    ids=" ".join,
)
def test_names_stay_text_and_secrets_stay_secret(command):
    secret = obj(
        "v1",
        "Secret",
        "values",
        stringData={"values.yaml": "validatingWebhookFailurePolicy: Fail\npassword: hunter2\n"},
    )
    chart = release(spec={"valuesFrom": [{"kind": "Secret", "name": "values"}]})
    write("a,b.json", json.dumps(dump(secret, chart, policy(HOSTILE), binding(HOSTILE))))
    result = cli(*command)
    assert "2J" in result.stdout
    assert not re.search("[\x1b\u202e]|\n::error::|hunter2", result.output)
    if "html" in command[-1] or "mermaid" in command[-1]:
        assert "::<script>" not in result.stdout
    if "junit" in command[-1]:
        assert any("<script>" in case.get("name") for case in ElementTree.fromstring(result.stdout).iter("testcase"))
    if "github" in command[-1]:
        assert all(
            re.match(r"::\w+ (file=a%2Cb.json,line=1,)?title=[^:]+::", line) for line in result.stdout.splitlines()
        )


def test_rules_explain_and_version():
    assert [line.split()[0] for line in cli("rules").stdout.splitlines()] == rule_ids()
    assert "discovery cache" in cli("explain", "param-crd-at-boot").stdout
    assert "did you mean" in cli("explain", "param-crd").stderr
    assert cli("--version").stdout == f"vaplint {vaplint.__version__}\n"


@pytest.mark.parametrize(("flags", "shown"), [((), 2), (("--verbose",), 6), (("--strict",), 6)])
def test_the_unread_parts_of_one_file_do_not_bury_the_other_files(flags, shown):
    holders = [obj("example.com/v1", "Holder", f"h{number}", spec={"held": policy()}) for number in range(6)]
    write("many.yaml", *holders)
    write("some.yaml", *holders[:3])
    lines = cli("check", *flags).stdout.splitlines()
    listed = [re.match(r"not read: (\w+)\.yaml:\d", line) for line in lines]
    assert [match[1] for match in listed if match] == ["many"] * shown + ["some"] * 3
    assert ("not read: many.yaml: 4 more in this file (--verbose lists all)" in lines) == (shown == 2)
    assert "9 inputs were not read" in lines[-1]
