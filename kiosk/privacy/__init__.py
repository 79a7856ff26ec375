"""Forgetting what visitors said: on request, and when the retention period is over."""
