"""Builders of charts and of the repositories that deploy them."""

import io
import tarfile

import vaplint
from tests.support import binding, obj, policy, text_of, write

TEMPLATE = "charts/guard/templates/policy.yaml"
FAIL, IGNORE = {"mode": "Fail"}, {"mode": "Ignore"}
TO_FAIL = {
    "target": {"kind": "ValidatingAdmissionPolicy"},
    "patch": "- {op: add, path: /spec/failurePolicy, value: Fail}",
}
TO_IGNORE = TO_FAIL | {"patch": "- {op: add, path: /spec/failurePolicy, value: Ignore}"}


def chart_files(mode="Ignore", condition="true"):
    """A chart whose policy is a hazard unless the value `mode` is Ignore."""
    text = text_of(policy(failurePolicy="MODE"), binding()).replace("MODE", '{{ .Values.mode | default "Fail" }}')
    return {
        "Chart.yaml": "apiVersion: v2\nname: guard\nversion: 1.0.0\n",
        "values.yaml": f"mode: {mode}\n",
        "templates/policy.yaml": f"{{{{- if {condition} }}}}\n{text}{{{{- end }}}}\n",
    }


def chart(mode="Ignore", condition="true", folder="charts/guard"):
    for name, text in chart_files(mode, condition).items():
        write(f"{folder}/{name}", text)


def parent(*dependencies):
    write(
        "charts/top/Chart.yaml",
        {"apiVersion": "v2", "name": "top", "version": "1.0.0", "dependencies": list(dependencies)},
    )


def packed(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as tar:
        for name, text in files.items():
            member = tarfile.TarInfo(f"guard/{name}")
            member.size = len(text.encode())
            tar.addfile(member, io.BytesIO(text.encode()))
    return buffer.getvalue()


def helm_release(path="./charts/guard", chart_spec=None, **spec):
    source = {"chart": path, "sourceRef": {"kind": "GitRepository", "name": "flux-system"}, **(chart_spec or {})}
    return obj(
        "helm.toolkit.fluxcd.io/v2", "HelmRelease", "guard", "flux-system", spec={"chart": {"spec": source}, **spec}
    )


def config_map(name, **data):
    return obj("v1", "ConfigMap", name, "flux-system", data=data)


def errors():
    """The gate, the file and the clusters of each error."""
    report = vaplint.check(".")
    assert not [entry for entry in report.unread if entry.broken]
    return [(f.gate.name, f.location.path, *f.clusters) for f in report.findings if f.severity == "error"]


def unread(word):
    """The file of each input that was not read for a reason with this word."""
    return [entry.location.path for entry in vaplint.check(".").unread if word in entry.reason]
