"""The table of deployers. To add one, write a module that defines `DEPLOYER` and list it here."""

from vaplint.sources.deployers import argo, fleet, flux, flux_helm, helmfile, k0s, k3s, terraform, unfollowed, wrappers
from vaplint.sources.deployers.deployer import Deployer

DEPLOYERS: tuple[Deployer, ...] = (
    flux.DEPLOYER,
    flux_helm.DEPLOYER,
    argo.DEPLOYER,
    fleet.DEPLOYER,
    helmfile.DEPLOYER,
    k3s.DEPLOYER,
    k0s.DEPLOYER,
    terraform.DEPLOYER,
    wrappers.DEPLOYER,
    unfollowed.DEPLOYER,
)
