"""The only code that imports rclpy. A node converts messages, calls one stage and publishes.

Each node has its name here, and so have `asker` and `visitors`, which behaviour code imports.
"""
