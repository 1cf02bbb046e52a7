"""Bringing a project of an older format up to the present one."""

from workbench.store import format_1, format_2, schema
from workbench.store.database import Database

_STEPS = {1: format_1.to_format_2, 2: format_2.to_format_3}


def migrate(database: Database) -> None:
    """In one transaction, so that a failure leaves the project as it was."""
    if (version := database.version) == schema.VERSION:
        return
    with database.transaction() as sql:
        for step in range(version, schema.VERSION):
            _STEPS[step](sql)
        sql.execute(f"PRAGMA user_version = {schema.VERSION}")
