"""The table of deployers. To add one, write a module that defines `DEPLOYER` and list it here."""

from vaplint.sources.deployers import argo, flux, flux_helm, k0s, k3s, unfollowed, wrappers
from vaplint.sources.deployers.deployer import Deployer, on_demand
from vaplint.sources.kinds import Kinds

DEPLOYERS: tuple[Deployer, ...] = (
    flux.DEPLOYER,
    flux_helm.DEPLOYER,
    argo.DEPLOYER,
    on_demand("fleet", r"fleet\.ya?ml$", Kinds.of({"fleet.cattle.io": ["GitRepo"]})),
    on_demand("helmfile", r"helmfile|\.gotmpl$"),
    k3s.DEPLOYER,
    k0s.DEPLOYER,
    on_demand("terraform", r"\.(tf|tofu)$"),
    wrappers.DEPLOYER,
    unfollowed.DEPLOYER,
)
