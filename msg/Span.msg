# An utterance within a Segment.

builtin_interfaces/Time start        # of its first movement
builtin_interfaces/Time end          # of its last
builtin_interfaces/Time first_frame  # its frames reach a little beyond both
builtin_interfaces/Time last_frame
