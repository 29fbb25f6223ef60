"""Immutable value types shared by every layer. Standard library only."""
