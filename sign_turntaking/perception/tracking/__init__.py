"""Pictures to each person's points, with MediaPipe's networks.

`tracker` is the way in. It runs the `networks` on regions that `detector`, `body`, `hands` and
`face` choose, and `people` keeps the ids.
"""

__all__ = ["face", "network_files", "regions", "tracker"]
