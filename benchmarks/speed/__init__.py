"""The speed targets, measured on real processes. `python -m benchmarks.speed --help`."""
