"""Which of MediaPipe's files the tracker runs, and where an install puts them.

`fetch_networks.py` reads this module before any library is installed, so it imports none.
"""

import hashlib
from pathlib import Path

REQUIREMENT = "mediapipe==0.10.21"  # from 0.10.30 on, the wheel holds no networks
FOLDER = Path(__file__).with_name("mediapipe_files")

SHA256 = {
    "pose_detection.tflite": "9ba9dd3d42efaaba86b4ff0122b06f29c4122e756b329d89dca1e297fd8f866c",
    "pose_landmark_full.tflite": "e9a5c5cb17f736fafd4c2ec1da3b3d331d6edbe8a0d32395855aeb2cdfd64b9f",
    "hand_recrop.tflite": "67d996ce96f9d36fe17d2693022c6da93168026ab2f028f9e2365398d8ac7d5d",
    "hand_landmark_full.tflite": "11c272b891e1a99ab034208e23937a8008388cf11ed2a9d776ed3d01d0ba00e3",
    "face_landmark.tflite": "1055cb9d4a9ca8b8c688902a3a5194311138ba256bcc94e336d8373a5f30c814",
    "LICENSE": "8707eef0533987efc5b155d64761eeb6e20793f50b9bd1a68dad1cf4719d0ed8",
}


def is_intact(file: Path) -> bool:
    """Whether the file is there, with the content that is pinned for its name."""
    return file.is_file() and hashlib.sha256(file.read_bytes()).hexdigest() == SHA256[file.name]
