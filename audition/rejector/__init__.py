"""Tells intended speech from laughter, coughing and noise (Lee et al. 2004)."""
