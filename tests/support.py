"""Builders of manifests, and ways to run vaplint on them."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import vaplint
from vaplint.cli import main
from vaplint.parse import dump_yaml

ROOT = Path(__file__).parent.parent
SAMPLES = ROOT / "samples"
COMPONENT = {"apiVersion": "kustomize.config.k8s.io/v1alpha1", "kind": "Component"}
ADMISSION = "admissionregistration.k8s.io/v1"
OCM = "policy.open-cluster-management.io/v1"
NAME = "kubernetes.io/metadata.name"


def need(*programs):
    """Skips the test without them. In CI, where all are installed, it fails instead."""
    for program in programs:
        if not shutil.which(program):
            (pytest.fail if os.environ.get("VAPLINT_NO_SKIPS") else pytest.skip)(f"{program} is not on PATH")


def cli(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def process(*arguments, **options):
    command = [sys.executable, "-m", "vaplint", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, timeout=300, check=False, **options)


def text_of(*objects):
    return "---\n".join(item if isinstance(item, str) else dump_yaml(item) for item in objects)


def write(path, *objects):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text_of(*objects), encoding="utf-8")


def job_running(command):
    """The text of a Job, with the command on line 6."""
    return f"{text_of(obj('batch/v1', 'Job', 'setup'))}script: |\n  {command}\n"


def checked(paths=".", **options):
    """Returns the report, after making sure that parsing and rendering everything gives the same one."""
    fast, plain = (vaplint.check(paths, vaplint.Options(exhaustive=flag, **options)) for flag in (False, True))
    assert fast == plain, f"--exhaustive gives another report:\n{fast}\n{plain}"
    return fast


def unread():
    """The place and the reason of each input that was not read."""
    return [(str(entry.location), entry.reason) for entry in checked().unread]


def write_all(files):
    """Writes each text to its path, with a line end."""
    for path, text in files.items():
        write(path, f"{text}\n")


def guard_verdict(path, *, is_applied):
    """What `verdicts` gives for the gate of `unreached_hazard`."""
    return [("error", "guard", path) if is_applied else ("warning", "guard", path, "(not applied)")]


def verdicts(report):
    """The severity, gate, file and clusters of each finding."""
    return sorted((f.severity, f.gate.name, f.location.path, *f.clusters) for f in report.findings)


def clusters_with_errors():
    """The clusters of each finding that is an error."""
    return [own[3:] for own in verdicts(checked()) if own[0] == "error"]


def git(*arguments):
    identity = "-c", "user.name=test", "-c", "user.email=test@example.com"
    subprocess.run(["git", *identity, *arguments], check=True, capture_output=True)


def commit_all(origin):
    """Makes the current folder a git repository with that remote."""
    for arguments in (["init"], ["remote", "add", "origin", origin], ["add", "-f", "."], ["commit", "-m", "files"]):
        git(*arguments)


def kustomize(folder, *resources, **fields):
    write(f"{folder}/kustomization.yaml", {"resources": list(resources), **fields})


def local_chart(folder, text, values=None):
    """Writes a chart with `text` as its one template."""
    write(f"{folder}/Chart.yaml", {"apiVersion": "v2", "name": Path(folder).name, "version": "1.0.0"})
    write(f"{folder}/values.yaml", values or {"unused": True})
    write(f"{folder}/templates/all.yaml", text)


def depends(folder, **dependency):
    """Writes a Chart.yaml that has one dependency."""
    definition = {"apiVersion": "v2", "name": Path(folder).name, "version": "1.0.0", "dependencies": [dependency]}
    write(f"{folder}/Chart.yaml", definition)


def behind(condition, text=None):
    """Returns a template that puts out the text, or else a policy and its binding, on this condition."""
    return f"{{{{ if {condition} }}}}\n{text or text_of(policy(), binding())}{{{{ end }}}}\n"


def switched_chart(folder, values=None):
    """Writes a chart that has a policy and its binding when the value `guard` is true."""
    local_chart(folder, "{{- if .Values.guard }}\n" + text_of(policy(), binding()) + "{{- end }}\n", values)


def helmfile_deploys_a_policy(environment="default", check=True):
    """Asks the real helmfile. Without `check`, an environment that has no release deploys none."""
    command = ["helmfile", "-e", environment, "template", "--skip-deps"]
    return b"AdmissionPolicy" in subprocess.run(command, capture_output=True, check=check).stdout


def local_release(folder, **spec):
    source = {"chart": f"./{folder}", "sourceRef": {"kind": "GitRepository", "name": "flux-system"}}
    own = {"chart": {"spec": source}, **spec}
    return obj("helm.toolkit.fluxcd.io/v2", "HelmRelease", Path(folder).name, "flux-system", spec=own)


def lint(*objects, **options):
    write("input.yaml", *objects)
    return vaplint.check("input.yaml", vaplint.Options(**options))


def found(report, rule=None):
    """The severity of each gate's finding of that rule; with no rule, the rules that fire."""
    if rule is None:
        return sorted({finding.rule for finding in report.findings})
    return {f.gate.webhook or f.gate.name: f.severity for f in report.findings if f.rule == rule}


def report_json(*arguments):
    return json.loads(cli("check", "--format", "json", *arguments).stdout)


def install_fake(name, script, monkeypatch):
    write(f"fake-bin/{name}", f"#!{sys.executable}\n{script}")
    Path(f"fake-bin/{name}").chmod(0o755)
    monkeypatch.setenv("PATH", f"{Path('fake-bin').absolute()}{os.pathsep}{os.environ['PATH']}")


def obj(api_version, kind, name, namespace="", labels=None, **body):
    metadata = {
        "name": name,
        **({"namespace": namespace} if namespace else {}),
        **({"labels": labels} if labels else {}),
    }
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, **body}


def dump(*objects):
    return {"apiVersion": "v1", "kind": "List", "items": list(objects)}


def exported(item, **stamps):
    """Returns the object with fields that only an API server sets."""
    return {**item, "metadata": item["metadata"] | (stamps or {"uid": "1", "resourceVersion": "7"})}


def typed_list(item):
    """Returns the list in which the API serves the object, where it has no kind and no version of its own."""
    rest = {key: value for key, value in item.items() if key not in ("apiVersion", "kind")}
    return {"apiVersion": item["apiVersion"], "kind": f"{item['kind']}List", "items": [rest]}


def rule(resource="*", group="*", operations=("CREATE", "UPDATE"), **more):
    return {"apiGroups": [group], "apiVersions": ["*"], "operations": list(operations), "resources": [resource], **more}


def not_in(*names):
    return {"matchExpressions": [{"key": NAME, "operator": "NotIn", "values": list(names)}]}


def by_label(key, operator, value):
    """Returns a selector that leaves out kube-system, and lets this label decide for the other namespaces."""
    term = {"key": key, "operator": operator, "values": [value]}
    return {"matchExpressions": [term, *not_in("kube-system")["matchExpressions"]]}


def policy(name="guard", rules=None, match=None, **spec):
    defaults = {
        "paramKind": {"apiVersion": "policy.example.com/v1", "kind": "Limit"},
        "matchConstraints": {"resourceRules": rules or [rule("leases")], **(match or {})},
        "validations": [{"expression": "true"}],
    }
    merged = {key: value for key, value in (defaults | spec).items() if value is not None}
    return obj(ADMISSION, "ValidatingAdmissionPolicy", name, spec=merged)


def binding(name="guard", **spec):
    return obj(
        ADMISSION,
        "ValidatingAdmissionPolicyBinding",
        name,
        spec={"policyName": name, "validationActions": ["Deny"], **spec},
    )


def crd(kind="Limit", group="policy.example.com", scope="Cluster", versions=("v1",), **more):
    listed = [{"name": name, "served": True, "storage": index == 0} for index, name in enumerate(versions)]
    spec = {
        "group": group,
        "scope": scope,
        "names": {"kind": kind, "plural": f"{kind.lower()}s"},
        "versions": listed,
        **more,
    }
    return obj("apiextensions.k8s.io/v1", "CustomResourceDefinition", f"{kind.lower()}s.{group}", spec=spec)


def webhook(name="hook", rules=None, kind="Validating", **entry):
    defaults = {
        "name": f"{name}.example.com",
        "clientConfig": {"service": {"name": name, "namespace": name}},
        "rules": rules or [rule("pods", "")],
        "timeoutSeconds": 2,
        "sideEffects": "None",
        "admissionReviewVersions": ["v1"],
    }
    return obj(ADMISSION, f"{kind}WebhookConfiguration", name, webhooks=[defaults | entry])


def workload(name, namespace, image="example/app", kind="Deployment", args=None, **pod):
    container = {"name": "main", "image": image, **({"args": args} if args else {})}
    template = {"metadata": {"labels": {"app": name}}, "spec": {"containers": [container], **pod}}
    return obj("apps/v1", kind, name, namespace, spec={"template": template})


def backend(name="hook", **pod):
    return obj("v1", "Service", name, name, spec={"selector": {"app": name}}), workload(name, name, **pod)


def template(kind="NoRoot", rego=True, target=None, **source):
    cel = {"engine": "K8sNativeValidation", "source": {"validations": [{"expression": "true"}], **source}}
    code = [*([{"engine": "Rego", "source": {"rego": "package x"}}] if rego else []), cel]
    spec = {"crd": {"spec": {"names": {"kind": kind}}}, "targets": [{"code": code, **(target or {})}]}
    return obj("templates.gatekeeper.sh/v1", "ConstraintTemplate", kind.lower(), spec=spec)


def constraint(kind="NoRoot", **spec):
    return obj("constraints.gatekeeper.sh/v1beta1", kind, "all", spec=spec)


def kyverno_policy(kind, name="guard"):
    own = {"name": "all", "match": {"any": [{"resources": {"kinds": [kind]}}]}, "validate": {"deny": {}}}
    return obj("kyverno.io/v1", "ClusterPolicy", name, spec={"rules": [own]})


def release(version="3.22.0", chart="gatekeeper", spec=None, **values):
    source = {"chart": chart, "version": version, "sourceRef": {"kind": "HelmRepository", "name": chart}}
    own = {"chart": {"spec": source}, "values": values, **(spec or {})}
    return obj("helm.toolkit.fluxcd.io/v2", "HelmRelease", chart, f"{chart}-system", spec=own)


def flux(name, path, source="flux-system", **spec):
    own = {"path": path, "sourceRef": {"kind": "GitRepository", "name": source}, **spec}
    return obj("kustomize.toolkit.fluxcd.io/v1", "Kustomization", name, "flux-system", spec=own)


def resource_set(**spec):
    return obj("fluxcd.controlplane.io/v1", "ResourceSet", "set", "flux-system", spec=spec)


def argo(name, destination=None, **source):
    target = destination or {"server": "https://kubernetes.default.svc", "namespace": "gatekeeper-system"}
    spec = {"source": {"repoURL": "https://example.com/fleet.git", **source}, "destination": target}
    return obj("argoproj.io/v1alpha1", "Application", name, "argocd", spec=spec)


def deployer_of_another_folder():
    write("other.yaml", argo("other", path="other"))
    write("other/settings.yaml", obj("v1", "ConfigMap", "settings"))


def unreached_chart(*, is_on_by_default=False):
    """Writes the chart `guard`, whose gate is on for prod and off for dev, and a deployer of another folder."""
    need("helm")
    deployer_of_another_folder()
    switched_chart("guard", {"guard": is_on_by_default})
    write("guard/values-prod.yaml", {"guard": True})
    write("guard/values-dev.yaml", {"guard": False})


def unreached_hazard(path="guard/all.yaml"):
    """Writes a faulty gate, and a deployer of another folder. With that, what no deployer reaches is not applied."""
    deployer_of_another_folder()
    write(path, policy(), binding())
