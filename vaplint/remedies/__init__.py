"""The changes that end a finding."""
