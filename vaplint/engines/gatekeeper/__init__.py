"""Predicts the policies, bindings and webhooks that Gatekeeper adds to a cluster."""

from vaplint.engines.gatekeeper.generate import generate

__all__ = ["generate"]
