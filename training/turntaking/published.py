"""Tables I and II of "Toward Signing Activity Projection in Sign Language Interaction"."""

# Dialogues, hours, SHIFT, HOLD, SHIFT-prediction.
TABLE_I = {
    "train": (199, 41.23, 20333, 61749, 5010),
    "val": (25, 4.53, 2080, 6081, 540),
    "test": (23, 3.89, 2111, 6717, 780),
}

# Cross-entropy, then balanced accuracy and macro-F1 of SHIFT/HOLD and of SHIFT-prediction.
CONSTANT = (None, 0.5, 0.424, 0.5, 0.333)

# The same columns, each as mean and standard deviation over ten seeds.
TABLE_II = {
    "hands": ((3.019, 0.010), (0.646, 0.018), (0.501, 0.015), (0.552, 0.012), (0.453, 0.023)),
    "eyes": ((3.378, 0.008), (0.520, 0.027), (0.380, 0.016), (0.558, 0.015), (0.493, 0.022)),
    "mouth": ((3.215, 0.009), (0.546, 0.020), (0.380, 0.011), (0.540, 0.012), (0.433, 0.018)),
    "hands+eyes": ((3.013, 0.010), (0.640, 0.013), (0.492, 0.016), (0.549, 0.012), (0.448, 0.014)),
    "hands+mouth": ((3.004, 0.006), (0.640, 0.019), (0.496, 0.019), (0.545, 0.010), (0.443, 0.015)),
    "eyes+mouth": ((3.209, 0.006), (0.554, 0.018), (0.389, 0.012), (0.543, 0.013), (0.436, 0.020)),
    "hands+eyes+mouth": (
        (3.007, 0.010),
        (0.644, 0.019),
        (0.501, 0.020),
        (0.539, 0.011),
        (0.432, 0.017),
    ),
}
