"""An evaluation as one HTML page that loads nothing from elsewhere."""

from sign_turntaking.evaluation.report.document import render_report
from sign_turntaking.evaluation.report.videos import videos_of

__all__ = ["render_report", "videos_of"]
