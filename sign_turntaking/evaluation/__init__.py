"""Scoring a field trial.

`trials` reads what the robot did in each recording, and replays it. `scoring` judges the turns and
`quotes` the words against `references`, and `exchanges` follows the dialogue. `measures` says what
is measured, `intervals` how surely, and `comparison` where two runs differ. `summary`, `tables` and
`report` write it down, and `tuning` seeks better settings.
"""
