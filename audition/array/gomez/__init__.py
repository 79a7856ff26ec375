"""Dereverberation that follows a talker's distance and azimuth (Gomez, Nakamura, Mizumoto and Nakadai)."""
