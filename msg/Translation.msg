# What was signed: one utterance, what a menu has found so far, or a whole turn.

# The values of doubt, here and in each Sign.
uint8 NONE=0          # it is understood
uint8 UNSURE=1        # offer text and the alternatives, or ask again
uint8 UNKNOWN_SIGN=2  # most likely a sign that the model may not name: ask for another word
uint8 UNEXPECTED=3    # no answer to the question; text is what was signed instead
uint8 TOO_LONG=4      # more than the model can follow: ask for one sign at a time
uint8 UNSEEN=5        # a part was not seen: ask again, and look at the floor's framing
uint8 NEGATED=6       # it came under a head shake or with a negation, as in NOT DOCTOR
uint8 SPELLING=7      # it is fingerspelling, and text has the letters so far: ask with SPELLING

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
uint8 doubt                    # why understood is false
uint32 continues               # a turn that was claimed too early and is included here, or 0
Slot[] slots                   # under a question that has them
bool is_command                # text is the option of one of the question's commands
string wording                 # of an option such as "Robert|Bob", the wording that was given
