"""ROS's formats without ROS: messages, image encodings and parameter files."""
