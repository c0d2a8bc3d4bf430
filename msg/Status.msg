# What the visitor is to be shown. Sent on change, and once a second as a sign of life.

uint8 NO_READER=0   # the translation node is starting, or is down
uint8 NO_CAMERA=1   # no keypoints arrive
uint8 EMPTY=2       # nobody is there
uint8 WAITING=3     # it is the visitor's turn
uint8 LISTENING=4   # they are signing
uint8 READING=5     # their turn is over, and its words are awaited
uint8 RESPONDING=6  # it is the robot's turn
uint8 NO_BEHAVIOUR=7  # nobody asks questions or takes translations
uint8 NOT_ASKING=8    # a visitor is there, but what they sign now would reach nobody

uint8 NONE=0
uint8 LETTERS=1     # text has the letters so far
uint8 UNDERSTOOD=2  # text is what was signed
uint8 TOUCHED=3     # text is what was touched
uint8 DOUBTED=4     # text is empty, or has the letters that were read
uint8 FOUND=5       # text has the options so far, and the question is still open

std_msgs/Header header  # of the image at which it last changed
uint8 state    # NO_READER to NOT_ASKING
uint8 caption  # NONE to FOUND, of the visitor's latest turn or touch
string text
uint8 doubt    # if DOUBTED, one of Translation's constants
uint32 visit        # as in Floor
uint32 question_id  # of the open Question, or 0
string[] options    # those that text joins, if it is FOUND or answers slots
uint32 seconds_left  # once the open question is about to end for want of an answer, and else 0
