"""Recordings against their ELAN references: scores, tuned settings and a report."""
