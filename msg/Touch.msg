# An answer that was given on a screen instead of being signed. Any touch begins a visit.

uint32 question_id  # that of the Question, or 0 for the open one; an answer to another is dropped
string answer       # an option as it was given, "yes" or "no", or typed letters or digits;
                    # empty, with an id, says that an answer is being typed, so the question waits;
                    # under SLOTS, each touch fills the slot of its option
