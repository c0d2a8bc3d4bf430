"""The only code that imports rclpy. A node converts messages, calls one stage and publishes.

Each node is a module here, and so are `asker` and `visitors`, which behaviour code imports.
"""
