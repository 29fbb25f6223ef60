"""Predicts the webhooks and policies that Kyverno registers for its own policies."""

from vaplint.engines.kyverno.generate import generate

__all__ = ["generate"]
