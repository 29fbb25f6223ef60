"""An ApplicationSet is judged for what it states, also if its generator asks a service or reads another repository."""

import pytest

from tests.support import (
    checked,
    commit_all,
    kustomize,
    local_chart,
    need,
    switched_chart,
    text_of,
    verdicts,
    webhook,
    write,
)
from tests.test_applicationsets import ANY, URL, application_set, elements, hazard, register

GENERATORS = ["plugin", "pullRequest", "scmProvider", "clusterDecisionResource"]
GATEKEEPER = "gatekeeper-validating-webhook-configuration"
LOCAL = "in-cluster"


def gatekeeper(failure_policy, **values):
    own = {"validatingWebhookFailurePolicy": failure_policy, **values}
    url = "https://open-policy-agent.github.io/gatekeeper/charts"
    return {"repoURL": url, "chart": "gatekeeper", "targetRevision": "3.22.0", "helm": {"valuesObject": own}}


def judged():
    commit_all(URL)
    return sorted(set(verdicts(checked())))


def guarded_chart(**values):
    need("helm")
    switched_chart("guard")
    return {"path": "guard", "helm": {"valuesObject": values}}


@pytest.mark.parametrize("kind", GENERATORS)
@pytest.mark.parametrize(("name", "is_go"), [("{{owner}}", False), ("{{ .team.owner | lower }}", True)])
def test_values_that_switch_a_gate_on(kind, name, is_go):
    application_set([{kind: {}}], guarded_chart(guard=True, owner=name), LOCAL, goTemplate=is_go)
    assert judged() == [("error", "guard", "guard/templates/all.yaml")]
    assert [entry.reason for entry in checked().unread] == [
        f"the {kind} generator needs a service, so its Applications are unknown"
    ]


def test_a_known_chart():
    application_set([{"plugin": {}}], gatekeeper("Fail"), LOCAL)
    assert ("error", GATEKEEPER, "apps.yaml") in judged()


@pytest.mark.parametrize("expression", ["{{ .mode }}", '{{ index . "fail-mode" }}', '{{ .mode | default "Fail" }}'])
def test_a_value_from_the_service_gives_a_warning(expression):
    need("helm")
    application_set([{"plugin": {}}], gatekeeper(expression), LOCAL, goTemplate=True)
    assert {verdict[:2] for verdict in judged()} == {("warning", GATEKEEPER)}


def test_the_generator_s_own_values_are_known():
    application_set([{"plugin": {"values": {"mode": "Fail"}}}], gatekeeper("{{values.mode}}"), LOCAL)
    assert ("error", GATEKEEPER, "apps.yaml") in judged()


def test_the_generator_s_own_template_counts():
    override = {"template": {"spec": {"source": {"helm": {"valuesObject": {"guard": True}}}}}}
    application_set([{"plugin": override}], guarded_chart(), LOCAL)
    assert judged() == [("error", "guard", "guard/templates/all.yaml")]


def test_a_destination_from_the_service_is_not_given_to_every_cluster():
    register("east")
    application_set([{"clusters": {}}], {"path": "other"}, name="others")
    hazard("other")
    application_set([{"clusterDecisionResource": {}}], guarded_chart(guard=True))
    assert ("error", "guard", "guard/templates/all.yaml", ANY) in judged()


@pytest.mark.parametrize("order", [1, -1])
def test_the_other_generator_of_a_matrix_keeps_its_parameters(order):
    rows = elements({"name": "east", "mode": "Fail"}, {"name": "west", "mode": "Ignore"})
    application_set([{"matrix": {"generators": [rows, {"plugin": {}}][::order]}}], gatekeeper("{{mode}}"))
    assert [verdict for verdict in judged() if verdict[0] == "error"] == [("error", GATEKEEPER, "apps.yaml", "east")]


def test_a_selector_may_match_what_the_service_gives():
    generator = {"plugin": {}, "selector": {"matchLabels": {"tier": "core"}}}
    application_set([generator], guarded_chart(guard=True), LOCAL)
    assert judged() == [("error", "guard", "guard/templates/all.yaml")]


def test_no_branch_is_taken_for_the_service():
    need("helm")
    source = gatekeeper("{{ if .strict }}Fail{{ else }}Ignore{{ end }}")
    application_set([{"plugin": {}}], source, LOCAL, goTemplate=True)
    assert judged() == []
    assert len(checked().unread) == 1


def test_a_preview_that_switches_a_gate_off_does_not_stand_for_its_chart():
    source = guarded_chart(guard=False)
    write("guard/values.yaml", {"guard": True})
    application_set([{"pullRequest": {}}], source, LOCAL)
    assert judged() == [("error", "guard", "guard/templates/all.yaml")]


def test_a_preview_that_opens_a_gate_does_not_stand_for_its_folder():
    need("kustomize")
    hazard("policies")
    kustomize("policies", "guard.yaml")
    opening = "- {op: add, path: /spec/failurePolicy, value: Ignore}"
    patches = [{"target": {"kind": "ValidatingAdmissionPolicy"}, "patch": opening}]
    application_set([{"pullRequest": {}}], {"path": "policies", "kustomize": {"patches": patches}}, LOCAL)
    assert judged() == [("error", "guard", "policies/guard.yaml")]


def test_a_chart_that_fails_with_a_value_from_the_service_is_not_broken_input():
    need("helm")
    local_chart("hook", "{{ if .Values.hosts }}{{ first .Values.hosts }}{{ end }}\n" + text_of(webhook()))
    application_set([{"plugin": {}}], {"path": "hook", "helm": {"valuesObject": {"hosts": "{{hosts}}"}}}, LOCAL)
    assert ("error", "hook", "hook/templates/all.yaml") in judged()
    assert not any(entry.broken for entry in checked().unread)


@pytest.mark.parametrize("key", ["files", "directories"])
@pytest.mark.parametrize(
    ("url", "errors"), [("https://example.com/sites.git", [(GATEKEEPER, "apps.yaml", ANY)]), (URL, [])]
)
def test_a_git_generator_stands_for_clusters_only_if_it_reads_another_repository(key, url, errors):
    generator = {"git": {"repoURL": url, key: [{"path": "sites/*"}]}}
    application_set([generator], gatekeeper("Fail"), "{{path.basename}}")
    assert [verdict[1:] for verdict in judged() if verdict[0] == "error"] == errors


def test_what_fails_for_want_of_the_real_parameters_is_not_listed():
    need("helm")
    files = {"git": {"repoURL": "https://example.com/sites.git", "files": [{"path": "{{ .site }}/*.yaml"}]}}
    generator = {"matrix": {"generators": [{"plugin": {}}, files]}}
    application_set([generator], {"path": "{{ index .folders .site }}"}, LOCAL, goTemplate=True)
    assert [entry.reason.partition(",")[0] for entry in checked().unread] == ["the plugin generator needs a service"]
