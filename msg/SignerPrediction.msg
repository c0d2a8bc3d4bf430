# The next two seconds of one side of the conversation.

int32 id           # the signer's, or -1 for the robot
float32 p_signing  # that they are signing now
float32 p_now      # their share of the signing in the next 0.6 s
float32 p_future   # their share from 0.6 s to 2 s
float32[4] bins    # that they sign for most of 0-0.2, 0.2-0.6, 0.6-1.2 and 1.2-2 s from now
