"""Which config file applies, and which distributions it may name."""

import json

from tests.support import binding, cli, policy, write


def findings(*arguments):
    result = cli("check", *arguments)
    assert result.exit_code == 1
    return result.stdout


def test_the_config_of_the_working_folder_does_not_apply_to_its_sibling(monkeypatch):
    write("b/gate.yaml", policy(), binding())
    rules = {finding["rule"] for finding in json.loads(findings("b", "--format", "json"))["findings"]}
    write("a/.vaplint.yaml", {"version": 1, "severities": dict.fromkeys(rules, "off")})
    monkeypatch.chdir("a")
    output = findings("../b")
    assert "guard" in output
    assert "b/gate.yaml:9" in output


def test_the_config_takes_upstream_kubernetes_as_the_flag_does():
    write("gate.yaml", policy(), binding())
    by_flag = findings("--distribution", "kubernetes")
    write(".vaplint.yaml", {"version": 1, "distributions": ["kubernetes"]})
    assert findings() == by_flag
    assert "gate.yaml:9" in by_flag
