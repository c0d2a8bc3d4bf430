# What the robot signs, for a screen. Sent when it begins and when it ends.

uint8 STOPPED=0   # it was cut short, and a video of it stops too
uint8 SIGNING=1
uint8 FINISHED=2

uint32 id       # rises with each beginning, a replay's too
uint8 state     # one of the constants above
string[] signs  # as in the goal of say
string text     # the prompt or text that they say; the owner's video of it takes their place
float32 speed   # 1 is the usual speed
