# Everyone in one frame.

std_msgs/Header header     # the image's
uint32 image_width         # pixels
uint32 image_height        # pixels
uint32 epoch               # rises at each reset; what came before then no longer counts
SignerKeypoints[] signers  # empty when nobody is there
bool repeated              # the camera only gave its last picture again, so nothing new was seen
bool partner_is_set        # by set_partner, and not by the pose node's own choice
