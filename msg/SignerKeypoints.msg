# One person in one frame.

uint8 RESTING=0   # down, folded, or lowered out of the picture
uint8 MOVING=1
uint8 HELD=2      # up and still
uint8 LOWERING=3  # on the way to rest
uint8 UNSEEN=4    # vanished while up

int32 id             # stays the same while the person is in view
bool is_partner      # the person whom the robot is talking to
uint8 camera         # 0, or 1 for second_image_topic
uint32 image_width   # of that camera, in pixels; 0 means that of the frame
uint32 image_height  # likewise

# Each part is flat x, y, z, confidence, or empty when it was not found. x and y are fractions of
# the image, z is in the unit of x, and confidence 0 means that the point is missing.
float32[] body        # MediaPipe's pose points 0-24
float32[] left_hand   # 21 points of the signer's own left hand
float32[] right_hand  # 21 points
float32[] face        # OpenPose's 70 points

uint8 hands  # one of the constants above

# The head's yaw (to the picture's right), pitch (down) and roll (clockwise) in radians, and the
# share of the face that is covered, which is 1 where no face was measured. Empty if the source has
# only points. The angles are 0 for a head that faces the camera, wherever it is in the picture.
float32[] head

# x, y and z of the nose, in metres in the camera's optical frame. The distance is a rough guess from
# the person's size. Empty if the camera has no CameraInfo.
float32[] face_position
