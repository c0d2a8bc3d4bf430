"""Videos, cameras, rosbags, `.pose` files and ELAN files, in and out. None of it needs ROS.

`sources.open_recording` reads any of them as what the pipeline takes, and `results.Results`
writes what it gives.
"""
