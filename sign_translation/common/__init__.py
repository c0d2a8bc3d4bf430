"""What all three packages share: errors, settings, atomic writes and model folders."""
