"""A step that has inputs in the place of a command counts as the command that it runs."""

import json

import pytest

from tests.support import (
    checked,
    clusters_with_errors,
    deployer_of_another_folder,
    guard_verdict,
    kustomize,
    need,
    unreached_chart,
    unreached_hazard,
    verdicts,
    write,
)

GUARD = "infra/guard/all.yaml"


def task(name, **inputs):
    return {"task": name, "inputs": inputs}


@pytest.mark.parametrize(
    ("step", "is_applied"),
    [
        ({"uses": "Azure/k8s-deploy@v5", "with": {"manifests": "other.yaml\ninfra\n"}}, True),
        ({"uses": "azure/k8s-deploy@v5", "with": {"manifests": GUARD, "action": "reject"}}, False),
        ({"uses": "azure/k8s-lint@v3", "with": {"manifests": GUARD}}, False),
        (task("KubernetesManifest@1", manifests="$(Pipeline.Workspace)/infra/guard/*.yaml"), True),
        (task("KubernetesManifest@0", action="deploy", manifests=f"other.yaml,{GUARD}"), True),
        (task("KubernetesManifest@1", action="scale", manifests=GUARD), False),
        (task("Kubernetes@1", command="apply", configuration=GUARD), True),
        (task("Kubernetes@1", command="apply", arguments="-R\n-f infra"), True),
        (task("Kubernetes@1", command="apply", configuration=GUARD, arguments="--dry-run=server"), False),
        (task("Kubernetes@1", command="delete", configuration=GUARD), False),
        (task("Kubernetes@1", command=["apply"], configuration={"a": GUARD}), False),
        ({"task": "Kubernetes@1", "inputs": f"configuration: {GUARD}"}, False),
    ],
)
def test_a_step_of_a_pipeline(step, is_applied):
    unreached_hazard(GUARD)
    beside = {"uses": "azure/k8s-deploy@v5", "with": {"manifests": "other.yaml"}}
    write("pipeline.yml", {"stages": [{"jobs": [{"steps": [beside, step]}]}]})
    assert verdicts(checked()) == guard_verdict(GUARD, is_applied=is_applied)


@pytest.mark.parametrize(
    ("step", "is_applied"),
    [
        ({"k8s": {"src": "all.yaml"}}, True),
        ({"community.okd.k8s": {"src": "{{ role_path }}/files/all.yaml", "state": "present"}}, True),
        ({"block": [{"k8s": {"src": "{{ item }}"}, "loop": [{"a": 1}, "all.yaml"]}]}, True),
        ({"k8s": {"template": "files/all.yaml"}}, True),
        ({"k8s": {"template": {"path": "files/all.yaml", "trim_blocks": True}}}, True),
        ({"k8s": {"template": ["other.yaml", {"path": "files/all.yaml"}]}}, True),
        ({"k8s": {"template": [{"path": "other.yaml", "comment_start_string": "files/all.yaml"}]}}, False),
        ({"k8s": {"definition": "{{ lookup('file', 'all.yaml') | from_yaml_all }}"}}, True),
        ({"k8s": {"definition": "{{ lookup('ansible.builtin.template', role_path + '/files/all.yaml') }}"}}, True),
        ({"k8s": {"definition": "{{ lookup('file', item) }}"}, "loop": ["other.yaml", "all.yaml"]}, True),
        ({"k8s": {"definition": "{{ item }}"}, "loop": "{{ lookup('file', 'all.yaml') | from_yaml_all }}"}, True),
        ({"k8s": {"definition": "{{ lookup('file', files) }}"}}, False),
        ({"k8s": {"definition": {"kind": "ConfigMap", "data": {"a": "{{ lookup('file', 'all.yaml') }}"}}}}, False),
        ({"k8s": {"definition": "kind: ConfigMap\ndata: {a: {{ lookup('file', 'all.yaml') }} }"}}, False),
        ({"k8s": {"definition": "{{ lookup('file', 'all.yaml') }}", "state": "absent"}}, False),
        ({"k8s": {"src": "{{ item }}.yaml"}, "with_items": ["other"]}, False),
        ({"k8s": {"src": "all.yaml", "state": "absent"}}, False),
        ({"k8s": {"kind": "Namespace", "name": "{{ item }}"}, "loop": ["files"], "vars": {"src": "all.yaml"}}, False),
    ],
)
def test_a_task_of_ansible(step, is_applied):
    unreached_hazard("roles/guard/files/all.yaml")
    write("roles/guard/tasks/main.yaml", json.dumps([step]))
    assert verdicts(checked()) == guard_verdict("roles/guard/files/all.yaml", is_applied=is_applied)


@pytest.mark.parametrize(("name", "clusters"), [("prod", [("prod",)]), ("dev", [])])
def test_the_helm_task_installs_a_chart_with_its_values(name, clusters):
    unreached_chart()
    step = task("HelmDeploy@1", command="upgrade", chartPath="guard", valueFile=f"guard/values-{name}.yaml")
    write("pipeline.yml", {"steps": [step]})
    assert clusters_with_errors() == clusters


@pytest.mark.parametrize(
    ("inputs", "clusters"),
    [
        ({"values_files": ["{{ playbook_dir }}/guard/values-prod.yaml"]}, [("prod",)]),
        ({"values_files": ["guard/values-dev.yaml"]}, []),
        ({"values_files": ["guard/values-prod.yaml"], "state": "absent"}, []),
        ({"values_files": ["guard/values-prod.yaml"], "chart_repo_url": "https://example.com"}, []),
    ],
)
def test_the_helm_module_of_ansible_installs_a_chart_with_its_values(inputs, clusters):
    unreached_chart()
    write("site.yaml", json.dumps([{"tasks": [{"kubernetes.core.helm": {"chart_ref": "guard", **inputs}}]}], indent=1))
    assert clusters_with_errors() == clusters


def bake(**inputs):
    return {"uses": "azure/k8s-bake@v3", "id": "bake", "with": inputs}


BAKED = "${{ steps.bake.outputs.manifestsBundle }}"
DEPLOY = {"uses": "azure/k8s-deploy@v5", "with": {"manifests": BAKED}}
BAKE_GUARD = bake(renderEngine="kustomize", kustomizationPath="infra/guard")


@pytest.mark.parametrize(
    ("steps", "is_applied"),
    [
        ([BAKE_GUARD, DEPLOY], True),
        ([BAKE_GUARD, {"run": f"kubectl apply -f {BAKED}"}], True),
        (
            [
                task("KubernetesManifest@1", action="bake", renderType="kustomize", kustomizationPath="infra/guard"),
                task("KubernetesManifest@1", manifests="$(bake.manifestsBundle)"),
            ],
            True,
        ),
        ([{"k8s": {"definition": "{{ lookup('kubernetes.core.kustomize', dir='infra/guard') }}"}}], True),
        ([BAKE_GUARD, {"uses": "azure/k8s-lint@v3", "with": {"manifests": BAKED}}], False),
        ([BAKE_GUARD, {"run": "kubectl apply -f other.yaml"}], False),
        ([bake(renderEngine="helm", helmChart="other", kustomizationPath="infra/guard"), DEPLOY], False),
    ],
)
def test_a_kustomization_that_a_step_builds(steps, is_applied):
    need("kustomize")
    unreached_hazard(GUARD)
    kustomize("infra/guard", "all.yaml")
    write("pipeline.yml", {"steps": steps})
    assert verdicts(checked()) == guard_verdict(GUARD, is_applied=is_applied)


@pytest.mark.parametrize(("name", "clusters"), [("prod", [("prod",)]), ("dev", [])])
def test_a_chart_is_baked_with_its_values(name, clusters):
    unreached_chart()
    step = bake(renderEngine="helm", helmChart="./guard/", overrideFiles=f"guard/values-{name}.yaml")
    write("pipeline.yml", {"steps": [step, DEPLOY]})
    assert clusters_with_errors() == clusters


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_step_is_listed_at_its_line(line_end):
    deployer_of_another_folder()
    text = (
        "steps:\n- script: make\n- task: HelmDeploy@0\n  inputs: {command: install, overrideValues: failurePolicy=$(A)}"
    )
    write("pipeline.yml", text.replace("\n", line_end))
    found = [(entry.location.path, entry.location.line, entry.reason) for entry in checked().unread]
    assert found == [("pipeline.yml", 3, "this helm command sets a failurePolicy")]


@pytest.mark.parametrize(("name", "is_listed"), [("KubernetesManifest@1", True), ("Docker@2", False)])
def test_a_pipeline_with_such_a_step_is_listed_if_it_does_not_parse(name, is_listed):
    deployer_of_another_folder()
    write("pipeline.yml", f"steps:\n- task: {name}\n\tinputs: {{manifests: infra}}\n")
    found = [(entry.location.path, entry.location.line, entry.broken) for entry in checked().unread]
    assert found == [("pipeline.yml", 3, False)] * is_listed
