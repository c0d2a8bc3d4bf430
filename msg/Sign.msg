# One sign of a Translation.

string gloss                   # as in Translation's glosses
builtin_interfaces/Time start  # the stamp of its first image
builtin_interfaces/Time end    # the stamp of its last image
float32 confidence             # 0 to 1, that this sign is right
uint8 doubt                    # one of Translation's constants; NONE if this sign is not in doubt
