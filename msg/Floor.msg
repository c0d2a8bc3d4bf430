# Who has the floor, who the partner is, and whether the camera sees the person well. Latched.

uint8 NOBODY=0  # both as holder and as framing

uint8 PERSON=1
uint8 ROBOT=2

uint8 READY=1
uint8 TOO_CLOSE=2         # ask them to step back
uint8 TOO_FAR=3           # ask them to come closer
uint8 HANDS_CUT_OFF=4     # ask them to move to the middle, or turn the camera
uint8 TOO_DARK=5          # turn on a light
uint8 NOT_UPRIGHT=6       # the camera is tilted, on its side or upside down
uint8 HANDS_UNREADABLE=7  # gloves, blur, or somebody in the way

std_msgs/Header header  # of the image at which it last changed
uint8 holder            # NOBODY, PERSON or ROBOT
int32 signer            # the PERSON's id, else -1
uint8 framing           # NOBODY, or READY to HANDS_UNREADABLE
int32 partner           # their id from their arrival until their departure, else -1
uint32 visit            # the id of this visit, which is never used again; 0 between visits
bool looking            # the partner is in view and faces the robot, so they would see it begin
