"""Joins hearing, dialogue, log and loudspeaker. It knows no Qt."""
