"""Measures a real Roost against its speed targets. Run `python -m benchmarks --help`."""
