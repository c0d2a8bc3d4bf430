"""The only code that imports rclpy. A node converts messages, calls one stage and publishes."""
