# Whether whoever has the floor keeps it, and what the robot should do. Sent on change.

uint8 HOLD=0
uint8 YIELD=1

uint8 LISTEN=0
uint8 CLAIM=1     # respond now
uint8 CONTINUE=2  # go on signing or speaking
uint8 GIVE_WAY=3  # stop: the person wants the floor
uint8 REPAIR=4    # ask the person to repeat, or to step into view

std_msgs/Header header              # of the image that settled it
uint8 decision                      # HOLD or YIELD
uint8 action                        # LISTEN to REPAIR
string reason                       # in words, for logs
int32 signer                        # whose turn this is about, or -1
int32 next_signer                   # on a YIELD in observer mode, who is next; else -1
uint32 turn_id                      # never used again; 0 when it is about nobody's turn
builtin_interfaces/Time turn_start  # when the hands began to move
builtin_interfaces/Time turn_end    # when they last moved, so far
