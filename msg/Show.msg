# What the screen shows while no question is open. Two empty fields clear it.

string text
string clip  # the name of a video in the screen's clip folder, without its extension, or a taught word
