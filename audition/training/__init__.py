"""Builds the acoustic model and the rejector from a manifest of recordings."""
