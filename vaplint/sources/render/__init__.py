"""Runs the real tools on what a deployer applies. Nothing here changes once it is made."""
