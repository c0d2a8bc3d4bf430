"""Pictures to each person's points, with MediaPipe's networks.

`tracker` is the way in. It runs the `networks` on regions that `body`, `hands` and `face` choose,
`people` keeps the tracks, and `identity` tells by their appearance who they are.
"""
