# One step of an errand, for a screen. The visitor is at the first that is not done.

string text
string icon  # the name of an icon, or empty
bool done
