# What the screen shows while no question is open. An empty message clears it.

string text
string clip  # the name of a video in the screen's clip folder, without its extension, or a taught word
uint32 visit  # it is shown only during this visit, as in Floor; 0 is the present one
string icon   # the name of an icon, or empty
Step[] steps
