"""What both experiments share: configs, the training loop, caches and tables."""

__all__ = [
    "config",
    "engine",
    "hashes",
    "index_tables",
    "mirroring",
    "result_tables",
    "tracked_videos",
]
