"""Compares the chart catalog with what the real helm renders."""
