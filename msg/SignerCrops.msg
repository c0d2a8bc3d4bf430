# One signer's pictures in one frame, for a translation model that reads pictures.

std_msgs/Header header      # of the image that they are cut from
int32 id                    # that of the SignerKeypoints
string[] parts              # some of frame, hands and mouth: those that the model reads
sensor_msgs/Image[] images  # one for each part, rgb8, at the model's size
