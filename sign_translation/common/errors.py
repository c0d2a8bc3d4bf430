"""The one exception that commands and nodes turn into a line for the user."""


class InputError(Exception):
    """A file, message or setting cannot be used. The text names it and the cause in one line."""
