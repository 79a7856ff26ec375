"""A data folder and its site as one checked tar file, and the way back."""
