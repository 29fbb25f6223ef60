"""Runs the real tools on what a deployer applies."""
