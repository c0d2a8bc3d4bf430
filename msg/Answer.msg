# How a question has ended. The constants are those of the action Ask's result.

std_msgs/Header header  # of the latest image
uint32 question_id
uint32 visit            # to which the question belonged, or 0 if nobody came
uint8 outcome
string answer           # only if ANSWERED or COMMAND
string message          # why there is no answer, in words
uint8 cause             # of NO_ANSWER
bool touched            # the answer was given on the screen
Slot[] slots            # each of the question's, in order
string[] touch_only     # as in Question
