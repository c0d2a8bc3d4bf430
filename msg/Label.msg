# What an option's card shows. An option that has a label and no known sign is for touch only.

string option   # as it was given
string text     # in any language, or empty for the option's first wording
string icon     # the name of an icon, or empty
string picture  # the name of a picture or video in the screen's clip folder, or empty
