"""ROS's formats without ROS: messages, image encodings and parameter files."""

__all__ = ["decoding", "encoding", "images", "messages", "parameter_files"]
