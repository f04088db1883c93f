"""Evaluation functions, each (state, player), and feature detectors to build more from."""
