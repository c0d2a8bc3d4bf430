# Another reading of the same signing.

string text         # as in Translation
float32 confidence  # 0 to 1
