"""The visitor's screen: what it shows, and the server of its page. It knows no ROS."""

__all__ = ["media", "server", "skeletons", "view"]
