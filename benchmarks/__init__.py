"""Measurements on real recordings. Run them on an idle machine as `python -m benchmarks`."""
