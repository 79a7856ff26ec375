"""Samples in, `Heard` out: the hearing pipeline, its models and their trainers."""
