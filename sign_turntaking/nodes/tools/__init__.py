"""The commands that need ROS: `play`, `record`, `robot` and `demo --live`."""
