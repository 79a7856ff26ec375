"""The kiosk beside off-the-shelf parts, in the same run."""
