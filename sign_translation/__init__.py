"""Signs to words. This package takes arrays, and knows nothing of ROS or cameras.

`translator` loads a model of any kind and gives a `reading` of an utterance. The kinds are
`signs` and `sentences`. They build on `network`, `inputs` and `common`.
"""
