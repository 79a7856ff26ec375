"""Moves trained models towards one hall, with as few labels as there are."""
