"""Pictures to signers.

`tracker.Tracker` is the way in. It runs MediaPipe's networks (`networks`) on regions that
`detector`, `body`, `hands` and `face` choose, keeps ids in `people`, and adds `hand_state` and
`partner`. `images` decodes ROS image messages.
"""
