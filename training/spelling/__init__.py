"""Training the readers of letters and digits, from single hands."""
