"""A report shows each place that takes part, and sums up what was judged."""

import json

from tests.support import (
    SAMPLES,
    argo,
    backend,
    binding,
    checked,
    cli,
    commit_all,
    constraint,
    policy,
    release,
    rule,
    template,
    webhook,
    write,
)


def related(finding):
    return [own.location.path for own in finding.related]


def test_a_generated_policy_shows_its_constraint_and_the_release():
    write("template.yaml", template())
    write("constraint.yaml", constraint())
    write("release.yaml", release())
    (finding,) = [finding for finding in checked().findings if finding.rule == "param-crd-at-boot"]
    assert (finding.location.path, related(finding)) == ("template.yaml", ["constraint.yaml", "release.yaml"])
    assert "::: constraint.yaml:4" in cli("check").stdout


def test_a_cycle_shows_each_link():
    service, deployment = backend()
    write("hook.yaml", webhook())
    write("service.yaml", service)
    write("deployment.yaml", deployment)
    (finding,) = [finding for finding in checked().findings if finding.rule == "admission-cycle"]
    assert related(finding) == ["service.yaml", "deployment.yaml"]


def test_the_summary_counts_one_cause_once():
    assert cli("check", SAMPLES / "k0s-restart" / "broken").stdout.splitlines()[-1].startswith("1 error (2 policies)")


def test_a_clean_run_says_what_it_judged():
    for name in ("eu", "us"):
        write(f"clusters/{name}/a.yaml", policy(name, [rule("ingresses")]), binding(name))
    assert cli("check").stdout.splitlines()[-1] == "no finding in 2 gates in 2 clusters"


def test_the_summary_counts_the_cluster_that_has_no_name():
    write("guard/a.yaml", policy(rules=[rule("ingresses")]), binding())
    write("root.yaml", argo("here", path="guard"), argo("there", {"name": "spoke"}, path="guard"))
    assert cli("check").stdout.splitlines()[-1] == "no finding in 1 gate in 2 clusters"


def test_a_stock_gatekeeper_takes_one_line_unless_verbose():
    write("a.yaml", release())
    brief, full = (cli("check", *flag).stdout for flag in ([], ["--verbose"]))
    assert "can delay a restore (see --verbose)" in brief
    assert ("outcome:" in brief, "outcome:" in full) == (False, True)


def test_code_hosts_get_paths_from_the_repositorys_root(monkeypatch):
    write("deploy/policy.yaml", policy())
    write("deploy/binding.yaml", binding())
    commit_all("https://example.com/fleet.git")
    monkeypatch.chdir("deploy")
    (run,) = json.loads(cli("check", "--format=sarif").stdout)["runs"]
    (result,) = run["results"]
    places = [own["physicalLocation"] for own in (*result["locations"], *result["relatedLocations"])]
    assert [place["artifactLocation"]["uri"] for place in places] == ["deploy/policy.yaml", "deploy/binding.yaml"]
    assert places[0]["region"] == {"startLine": 9, "startColumn": 3, "endLine": 9, "endColumn": 20}
    assert all(entry["fullDescription"]["text"] for entry in run["tool"]["driver"]["rules"])
    (issue,) = json.loads(cli("check", "--format=gitlab").stdout)
    assert (issue["check_name"], issue["severity"]) == ("param-crd-at-boot", "critical")
    assert issue["location"] == {"path": "deploy/policy.yaml", "lines": {"begin": 9}}


def test_gitlab_gets_a_fingerprint_for_each_issue():
    write("a.yaml", release("1.0.0", "shop"), release("1.0.0", "cart"), policy(), binding())
    issues = json.loads(cli("check", "--format=gitlab").stdout)
    assert sorted(issue["check_name"] for issue in issues) == ["not-read", "not-read", "param-crd-at-boot"]
    assert len({issue["fingerprint"] for issue in issues}) == 3
