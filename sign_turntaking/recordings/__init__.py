"""Videos, cameras, rosbags, other tools' keypoints and ELAN files. None of it needs ROS.

`sources.open_recording` reads any recording as what the pipeline takes.
"""
