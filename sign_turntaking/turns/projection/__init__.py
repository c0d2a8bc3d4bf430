"""Signing activity projection: who will sign in the next two seconds.

`features` is the input, `model` a trained network with its card, and `streaming` runs it frame by
frame. All of it is NumPy; the network that torch trains is `training.turntaking.network`.
"""
