"""What both experiments share: configs, the training loop, caches and tables."""
