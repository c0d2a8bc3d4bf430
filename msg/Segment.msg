# A stretch of one signer's time, with all that is needed to read it.

uint8 CHECK=0      # whether the question can be asked; it has no keypoints
uint8 PREVIEW=1    # the turn so far
uint8 UTTERANCE=2
uint8 TURN=3

std_msgs/Header header         # of its last image
uint32 id
uint8 purpose                  # one of the constants above
Question question              # with its list of names
int32 signer
uint32 turn_id
uint32 continues               # as in Translation
builtin_interfaces/Time start  # of the signing
builtin_interfaces/Time end
Utterance keypoints            # every frame, rests included
Span[] utterances
Gesture[] gestures
Interval[] holes               # in which the hands were not seen
uint8 doubt                    # Translation's UNSEEN or TOO_LONG, if that is known already
