"""Searches the text of scripts and pipelines for what they apply, install or patch. None of them is ever run."""
