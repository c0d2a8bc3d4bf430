# An answer that was given on a screen instead of being signed. It ends the open goal of ask.

uint32 question_id  # that of the Question; an answer to an earlier one is dropped
string answer       # an option as it was given, "yes" or "no", or typed letters or digits;
                    # empty says that an answer is being typed, and the question then waits
