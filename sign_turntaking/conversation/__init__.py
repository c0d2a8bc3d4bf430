"""The one owner of who is here, whose turn it is, what was asked and what was answered.

`conversation` is the way in. It keeps the `visits`, has the `transcriber` get the words of each
turn from a reader, waits for the answers to `questions`, and chooses the `captions`.
"""
