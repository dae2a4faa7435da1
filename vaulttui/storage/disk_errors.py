"""Report a failure of the disk as an error that a user can act on."""

from collections.abc import Iterator
from contextlib import contextmanager

from vaulttui.common.errors import VaultError, cause_of
from vaulttui.common.translation import tr


@contextmanager
def explain_disk_errors(failure: str, **values: object) -> Iterator[None]:
    """Turn an `OSError` into a `VaultError`. `failure` is a phrase with the field `cause`, and those of `values`."""
    try:
        yield
    except OSError as error:
        cause = cause_of(error)
        if error.filename:
            cause += f" ({error.filename})"
        raise VaultError(tr(failure, cause=cause, **values), tr("Put that right and try again.")) from error
