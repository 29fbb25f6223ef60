"""The table of deployers. To add one, write a module that defines `DEPLOYER` and list it here."""

from functools import reduce
from operator import or_

from vaplint.model.locations import Unread
from vaplint.parse import Index
from vaplint.sources.deployers import unfollowed
from vaplint.sources.deployers.deployer import Deployer, on_demand
from vaplint.sources.kinds import Kinds
from vaplint.sources.setup import Setup
from vaplint.sources.wrapper_table import WRAPPERS

_FLUX = {"kustomize.toolkit.fluxcd.io": ["Kustomization"], "fluxcd.controlplane.io": ["FluxInstance"]}
_WRAPPERS = {group: [kind for own, kind in WRAPPERS if own == group] for group, _ in WRAPPERS}
_K0S = {"k0s.k0sproject.io": ["ClusterConfig"], "k0sctl.k0sproject.io": ["Cluster"], "helm.k0sproject.io": ["Chart"]}

DEPLOYERS: tuple[Deployer, ...] = (
    on_demand("flux", kinds=_FLUX, reads_releases=True),
    on_demand("flux_helm", kinds={"helm.toolkit.fluxcd.io": ["HelmRelease"]}),
    on_demand("argo", kinds={"argoproj.io": ["Application", "ApplicationSet"]}),
    on_demand("fleet", paths=r"fleet\.ya?ml$", kinds={"fleet.cattle.io": ["GitRepo"]}),
    on_demand("helmfile", paths=r"helmfile|\.gotmpl$", keys=("releases", "helmfiles")),
    on_demand("k3s", kinds={"helm.cattle.io": ["HelmChart"]}),
    on_demand("k0s", kinds=_K0S),
    on_demand("terraform", paths=r"\.(tf|tofu)$"),
    on_demand("terraform.terragrunt", paths=r"[/\\]terragrunt\.hcl$", lists_files=True),
    on_demand("wrappers", kinds=_WRAPPERS, reads_releases=True),
    unfollowed.DEPLOYER,
)
DEPLOYER_KINDS = reduce(or_, (deployer.kinds for deployer in DEPLOYERS))
FOLLOWED_KINDS = Kinds(DEPLOYER_KINDS.pairs - unfollowed.DEPLOYER.kinds.pairs)
# Objects that change what a deployer applies, and that it may not miss when they do not parse. Each kind has a text
# that tells these objects from others of that kind.
_COMPANIONS = {
    "ArtifactGenerator": "source.extensions.fluxcd.io",
    "ConfigMap": "values.yaml:",
    "HelmChartConfig": "helm.cattle.io",
    "PlacementBinding": "policy.open-cluster-management.io",
    "PolicySet": "policy.open-cluster-management.io",
    "ResourceSetInputProvider": "fluxcd.controlplane.io",
    "Secret": "argocd.argoproj.io/secret-type",
}


def faults_of_deployers(objects: Index) -> list[Unread]:
    """Returns the syntax errors in what looks like a deployer that vaplint follows, or like one of its companions."""
    faults = objects.faults(FOLLOWED_KINDS.names, sorted(FOLLOWED_KINDS.groups))
    for kind in _COMPANIONS if objects.may_hold(_COMPANIONS) else ():
        faults += objects.faults([kind], [_COMPANIONS[kind]])
    return faults


def owners_of(path: str, setup: Setup) -> list[Deployer]:
    """Returns the deployers that take a file which holds no Kubernetes object for one of theirs."""
    return [deployer for deployer in DEPLOYERS if deployer.owns_file and deployer.owns_file(path, setup)]
