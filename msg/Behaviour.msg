# A node that holds dialogues says that it is alive. An Asker sends this once a second.

string node       # its name, with its namespace
Label[] commands  # what a screen offers while no question is open; the next question gets the touch
