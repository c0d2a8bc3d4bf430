# What was signed: one utterance, or a whole turn.

std_msgs/Header header         # of the image at which it was complete
int32 signer                   # who signed it
uint32 turn_id                 # that of the TurnDecision; 0 outside any turn
bool final                     # the whole turn, sent once when it is yielded: answer this one
builtin_interfaces/Time start  # of the signing
builtin_interfaces/Time end    # of the signing
string[] glosses               # the signs, in order
string text                    # the best guess, even when not understood
string language                # of the text, as a BCP 47 tag
float32 confidence             # 0 to 1, that the whole text is right
bool understood                # when false, ask again instead of acting on the text
Alternative[] alternatives     # up to four, the likeliest first
Sign[] signs                   # the glosses again, each with its times and its confidence
