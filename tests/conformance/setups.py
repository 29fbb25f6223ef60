"""States of a cluster in which its API server has a reason to send each fatal request."""

from vaplint.rehearse.gate_loader import manifest

RBAC = "/apis/rbac.authorization.k8s.io/v1"
FLOW = "/apis/flowcontrol.apiserver.k8s.io/v1"
SIGNER = "system:controller:bootstrap-signer"
RETIRED_FLOW_SCHEMA = {
    "metadata": {"name": "endpoint-controller", "annotations": {"apf.kubernetes.io/autoupdate-spec": "true"}},
    "spec": {"priorityLevelConfiguration": {"name": "workload-high"}, "matchingPrecedence": 150},
}
# An etcd key to delete, or a change that the server will want to undo.
BREAKAGES = {
    "ip-address": {"key": "ipaddresses/10.0.0.1"},
    "service-cidr": {"key": "servicecidrs/kubernetes"},
    "cluster-role": {"key": "clusterroles/system:node-proxier"},
    "cluster-role-update": {"path": f"{RBAC}/clusterroles/system:node-proxier", "patch": {"rules": []}},
    "cluster-role-binding": {"key": "clusterrolebindings/system:node-proxier"},
    "cluster-role-binding-update": {
        "path": f"{RBAC}/clusterrolebindings/system:node-proxier",
        "patch": {"subjects": []},
    },
    "system-role": {"key": f"roles/kube-system/{SIGNER}"},
    "system-role-update": {"path": f"{RBAC}/namespaces/kube-system/roles/{SIGNER}", "patch": {"rules": []}},
    "system-role-binding": {"key": f"rolebindings/kube-system/{SIGNER}"},
    "system-role-binding-update": {
        "path": f"{RBAC}/namespaces/kube-system/rolebindings/{SIGNER}",
        "patch": {"subjects": []},
    },
    "public-role": {"key": f"roles/kube-public/{SIGNER}"},
    "public-role-binding": {"key": f"rolebindings/kube-public/{SIGNER}"},
    "priority-class": {"key": "priorityclasses/system-node-critical"},
    "flow-schema": {"key": "flowschemas/service-accounts"},
    "flow-schema-update": {
        "path": f"{FLOW}/flowschemas/service-accounts",
        "patch": {"spec": {"matchingPrecedence": 8999}},
    },
    "flow-schema-delete": {"path": f"{FLOW}/flowschemas", "create": RETIRED_FLOW_SCHEMA},
    "priority-level": {"key": "prioritylevelconfigurations/workload-low"},
    "priority-level-update": {
        "path": f"{FLOW}/prioritylevelconfigurations/workload-low",
        "patch": {"spec": {"limited": {"nominalConcurrencyShares": 7}}},
    },
}


def unresolved_policy(rule):
    """A bound policy on `rule` whose paramKind has no CRD."""
    spec = {
        "paramKind": {"apiVersion": "policy.example.com/v1", "kind": "Limit"},
        "matchConstraints": {"resourceRules": [{"apiVersions": ["*"], **rule}]},
        "validations": [{"expression": "true"}],
    }
    return [
        manifest("ValidatingAdmissionPolicy", "guard", spec=spec),
        manifest(
            "ValidatingAdmissionPolicyBinding", "guard", spec={"policyName": "guard", "validationActions": ["Deny"]}
        ),
    ]
