"""Synthetic signs of no language, which teach an encoder what tells one sign from another.

A sign is drawn from the parts that signs are made of: hand shape, orientation, place and movement.
Points are in shoulder widths, with x toward the signer's left, y down and z away from the camera.
"""
