"""Corpora of labelled clips, for the translation network: reading, splitting and auditing them."""
