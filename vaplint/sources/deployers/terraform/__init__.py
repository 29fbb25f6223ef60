"""Terraform and OpenTofu. Their files are read and evaluated here, and neither program is ever run."""

from vaplint.sources.deployers.terraform.roots import DEPLOYER

__all__ = ["DEPLOYER"]
