# What has been answered to one of a question's slots.

string name
string option       # as it was given, or empty if the slot is not filled
float32 confidence  # 0 to 1
uint8 doubt         # why it is not filled, as in Translation
