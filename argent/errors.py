"""The failures that a user can act on. Their text is shown as it is, with no traceback."""


class ArgentError(Exception):
    """A failure whose message names the cause and, where there is one, the way out."""


class InputError(ArgentError, ValueError):
    """A file, shape or value that cannot be used."""


class SolverError(ArgentError):
    """The reference solver gave no converged solution."""


class Cancelled(ArgentError):
    """The work was stopped on request."""


def message(error: ArgentError | OSError) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    return str(error)
