"""The namespaces, parameters and requests that every case is judged against."""

import json
from functools import cache
from pathlib import Path

from vaplint.admission import judge
from vaplint.boot.calls import crd_manifest
from vaplint.boot.profiles import load_profile
from vaplint.interpret import interpret
from vaplint.model.config import ClusterSettings
from vaplint.model.gates import BoundPolicy
from vaplint.model.snapshot import Snapshot
from vaplint.model.tri import any_of
from vaplint.parse import Index, open_source

GROUP = "policy.example.com"
NAMESPACES = {
    "kube-system": {"env": "prod"},
    "team-a": {"env": "prod", "mesh": "on"},
    "team-b": {"env": "dev"},
    "policy": {},
}
CRDS = [crd_manifest(GROUP, "limits", "Limit", ["v1"], False), crd_manifest(GROUP, "quotas", "Quota", ["v1"], True)]
# Group, kind, plural, namespace, name and labels.
PARAMS = [
    ("", "ConfigMap", "configmaps", "policy", "limits", {"role": "limits"}),
    ("", "ConfigMap", "configmaps", "team-a", "limits", {"role": "limits"}),
    ("", "ConfigMap", "configmaps", "kube-system", "other", {"role": "other"}),
    (GROUP, "Limit", "limits", "", "limits", {"role": "limits"}),
    (GROUP, "Quota", "quotas", "policy", "limits", {"role": "other"}),
    (GROUP, "Quota", "quotas", "kube-system", "limits", {"role": "limits"}),
]


def _object(group, kind, namespace, name, labels):
    metadata = {"name": name, "namespace": namespace, "labels": labels}
    return {"apiVersion": f"{group}/v1".lstrip("/"), "kind": kind, "metadata": metadata}


@cache
def _corners():
    return load_profile(str(Path(__file__).with_name("requests.yaml")))


def cluster_of(manifests):
    """The case as vaplint reads it from a dump."""
    items = [
        *({"apiVersion": "admissionregistration.k8s.io/v1", **manifest} for manifest in manifests),
        *CRDS,
        *(_object("", "Namespace", "", name, labels) for name, labels in NAMESPACES.items()),
        *(_object(group, kind, namespace, name, labels) for group, kind, _, namespace, name, labels in PARAMS),
    ]
    index = open_source("case.json", json.dumps({"apiVersion": "v1", "kind": "List", "items": items}).encode())
    settings = ClusterSettings(distributions=("k0s", "kubeadm"), kubernetes_version="1.35")
    snapshot = Snapshot(name="", reason="", objects=index, plain=index, unplaced=Index(), settings=settings)
    cluster = interpret(snapshot, [_corners()])
    assert not cluster.unread, cluster.unread
    return cluster


def predict(cluster, request):
    """Here the CRDs are discovered, and the webhooks' backends are down."""
    labels = cluster.namespace_labels
    return any_of(judge(g, request, labels, up=isinstance(g, BoundPolicy)).denied for g in cluster.gates)
