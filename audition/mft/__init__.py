"""The first pass: a streaming missing-feature HMM recogniser."""
