"""The error for mistakes that users can mend."""


class UserError(Exception):
    """Its message names the cause and what to do. It is shown as it is, without a traceback."""
