# The question that the robot is asking through the action ask. Latched.

uint8 ANYTHING=0
uint8 CHOICE=1
uint8 YES_NO=2
uint8 NUMBER=3
uint8 SPELLING=4
uint8 SLOTS=5

uint32 id         # tells one question from the next
bool is_open      # false once it has ended
uint8 kind        # one of the constants above
string[] options
string prompt
float32 timeout_s   # 0 for one that stands until the next, as that of `run --ask` does
string alphabet     # the letters or digits in which its answer is spelled
bool list_withheld  # it has a list of names, which is left out of options
uint8 cause         # if it has ended without an answer, as in the result of ask
SlotMenu[] slots    # these three are as in the goal of ask
Label[] labels
int64[] range
string[] touch_only  # the labelled options, and the commands, that have no known sign
Label[] commands     # these four are as in the goal of ask
string[] signs
string icon
Step[] steps
