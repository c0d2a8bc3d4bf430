"""What nodes share: their lifecycle, parameters, topics and diagnostics, and running them."""
