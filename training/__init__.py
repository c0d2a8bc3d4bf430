"""Offline experiments. Run them from a checkout as `python -m training`."""
