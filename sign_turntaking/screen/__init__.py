"""The visitor's screen: what it shows, and the server of its page. It knows no ROS."""
