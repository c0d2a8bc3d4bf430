# One of the named menus of a question of the kind SLOTS.

string name
string[] options  # as for a CHOICE; no two slots share one
string prompt     # the heading of its cards on a screen, or empty for its name
bool optional     # it is filled only if it is signed: it has no cards, and nothing waits for it
