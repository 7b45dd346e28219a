class UserError(Exception):
    """A fault that the user can mend. It is shown as a message, without a traceback."""
