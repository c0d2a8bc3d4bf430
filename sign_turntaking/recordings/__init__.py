"""Videos, cameras, rosbags, other tools' keypoints and ELAN files. None of it needs ROS.

`sources.open_recording` reads any recording as what the pipeline takes.
"""

__all__ = [
    "bag",
    "bag_writer",
    "elan",
    "holds",
    "layouts",
    "marked_words",
    "people",
    "pose_file",
    "sources",
    "tiers",
    "unpacking",
    "video",
]
