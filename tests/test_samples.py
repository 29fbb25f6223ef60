import shutil

import pytest

from tests.support import SAMPLES, checked, cli, found, need

INCIDENTS = {
    "authentication-config": ("webhook-blocks-boot", "warning"),
    "cni-pods": ("admission-cycle", "error"),
    "default-timeout": ("webhook-stalls-leases", "warning"),
    "five-seconds": ("webhook-stalls-leases", "warning"),
    "hibernation": ("webhook-stalls-leases", "warning"),
    "k3s-service-lb": ("webhook-blocks-boot", "error"),
    "machine-updates": ("param-crd-at-boot", "error"),
    "mesh-member": ("admission-cycle", "error"),
    "node-registration": ("webhook-blocks-boot", "error"),
    "node-updates": ("webhook-blocks-boot", "error"),
    "own-pods": ("admission-cycle", "error"),
    "pruned-parameter": ("param-unusable", "error"),
    "rke2-secret": ("webhook-blocks-boot", "warning"),
    "service-cidr": ("webhook-blocks-boot", "error"),
    "system-namespaces": ("webhook-blocks-boot", "warning"),
    "timeouts-add-up": ("webhook-stalls-leases", "warning"),
    "two-webhooks": ("admission-cycle", "error"),
    "virtual-ip": ("webhook-blocks-boot", "error"),
}
BROKEN = sorted(str(path.relative_to(SAMPLES)) for path in SAMPLES.rglob("broken") if path.parts[-3] != "rules")


@pytest.mark.parametrize("name", sorted(path.name for path in (SAMPLES / "incidents").iterdir()))
def test_incident_is_caught_and_its_twin_is_clean(name):
    broken, repaired = (checked(SAMPLES / "incidents" / name / form) for form in ("broken", "repaired"))
    assert {(finding.rule, finding.severity) for finding in broken.findings} == {INCIDENTS[name]}
    assert (repaired.findings, repaired.unread) == ((), ())
    assert repaired.gates


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("k0s-restart", ["CREATE etcdmembers.etcd.k0sproject.io", "leases.coordination.k8s.io in kube-node-lease"]),
        ("ip-repair-upgrade", ["CREATE ipaddresses", "start-service-ip-repair-controllers"]),
    ],
)
def test_gatekeeper_incident_names_its_requests(name, words):
    result = cli("check", SAMPLES / name / "broken")
    assert result.exit_code == 1
    assert all(word in " ".join(result.stdout.split()) for word in words)
    assert [checked(SAMPLES / name / form).exit_code() for form in ("broken", "repaired")] == [1, 0]


def test_gitops_sample_blames_only_staging():
    need("kustomize")
    (error,) = [finding for finding in checked(SAMPLES / "gitops").findings if finding.severity == "error"]
    assert error.clusters == ("staging",)
    assert (error.location.path.endswith("policies/base/template.yaml"), error.location.line) == (True, 13)


@pytest.mark.parametrize("name", [*BROKEN, "gitops"])
def test_fix_repairs_every_sample_once(name):
    need(*["kustomize"] * (name == "gitops"))
    shutil.copytree(SAMPLES, "copy")
    path = f"copy/{name}"
    before = found(checked(path))
    assert cli("fix", "--write", path).exit_code == 0
    after = checked(path)
    assert before and after.exit_code() == 0
    # Gatekeeper's own label check can only be turned fail-open.
    left = (finding for finding in after.findings if not all(entry.request.guessed for entry in finding.blocked))
    assert {finding.gate.webhook for finding in left} <= {"check-ignore-label.gatekeeper.sh"}
    assert cli("fix", "--write", path).stdout == ""
