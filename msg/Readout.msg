# The reply to a Segment.

uint32 id                   # the segment's
Translation[] translations  # one, or none if there is nothing to say
string refusal              # why the question cannot be asked
string alphabet             # in which the question's answer is spelled
string[] touch_only         # the question's options that have a label and no known sign
