"""Wires audition, dialogue and log together: command line, engine, voice and windows."""
