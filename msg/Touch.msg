# An answer that was given on a screen instead of being signed. Any touch begins a visit.

uint8 ANSWER=0
uint8 COMMAND=1    # answer is the option of a command
uint8 MORE_TIME=2  # the open question's time starts again
uint8 REPLAY=3     # the robot signs its last row again
uint8 SLOWER=4     # the same, slowly

uint32 question_id  # that of the Question, or 0 for the open one; an answer to another is dropped
string answer       # an option as it was given, "yes" or "no", or typed letters or digits;
                    # empty, with an id, says that an answer is being typed, so the question waits;
                    # under SLOTS, each touch fills the slot of its option
uint8 button        # one of the constants above
