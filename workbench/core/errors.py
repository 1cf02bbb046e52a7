"""The error that a user can mend, as opposed to a fault in the program."""


class WorkbenchError(Exception):
    """Its message is one line that names the cause and, where there is one, the way out."""
