"""The one exception that commands turn into a one-line message."""


class InputError(ValueError):
    """A file, a setting or a model cannot be used, for the reason in the message."""
