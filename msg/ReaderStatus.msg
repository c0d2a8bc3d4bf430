# From the translation node to the turn node, twice a second as a sign of life.

bool is_up                 # false as it stops
float64 utterance_pause_s  # its parameters of these names
float64 max_utterance_s
