# Who will sign next. 30 Hz while somebody is in view.

std_msgs/Header header      # the image's, or a time between two images of a slower camera
SignerPrediction[] signers  # the partner and the robot, or the two observed signers
