"""The only code that imports rclpy. A node converts messages, calls one stage and publishes."""

__all__ = ["asker", "camera_check", "demo", "loopback", "player", "recorder", "robot", "running"]
