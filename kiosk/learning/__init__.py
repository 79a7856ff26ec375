"""Learning from the labelled log: what to label next, retraining, the proof, and the versions."""
