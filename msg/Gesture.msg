# A gesture that is no sign. It is published once, as soon as it is recognised.

uint8 WAVE=0
uint8 NOD=1
uint8 SHAKE=2

std_msgs/Header header         # of the image in which it was recognised
uint8 gesture                  # one of the constants above
int32 signer                   # who made it, whether or not they are the partner
builtin_interfaces/Time start
builtin_interfaces/Time end    # the gesture may go on for longer
float32 confidence             # of a nod or a shake, from 0.8 to 1; a wave has 1
bool looking                   # they faced the robot meanwhile; only such a nod or shake answers
