"""Recordings against their ELAN references: scores, tuned settings and a report."""

__all__ = ["evidence", "pairing", "references", "report", "scoring", "trials", "tuning"]
