"""ROS's formats without ROS: messages, image encodings and parameter files."""

__all__ = ["images", "messages", "parameter_files", "parameter_sections"]
