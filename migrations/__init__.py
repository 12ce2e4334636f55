"""The database's schema, version by version. The server migrates at start.

Format N is made by `versions/vN_*.py`, whose revision is "N". So only an upgrade needs Alembic, which would
be a quarter of every command's start-up.
"""

from pathlib import Path

from sqlalchemy import Connection, column, inspect, select, table

FOLDER = Path(__file__).parent
VERSION_TABLE = "scarlog_version"  # under Alembic's usual name, it could be another program's


def versions() -> list[str]:
    """Every format that this release knows, oldest first."""
    return sorted((script.name[1:].partition("_")[0] for script in FOLDER.glob("versions/v*.py")), key=int)


def version_of(connection: Connection) -> str | None:
    if not inspect(connection).has_table(VERSION_TABLE):
        return None
    version: str | None = connection.scalar(select(table(VERSION_TABLE, column("version_num"))))
    return version


def upgrade(connection: Connection) -> None:
    """Bring the schema up to date, within the caller's transaction."""
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(FOLDER).replace("%", "%%"))
    command.upgrade(config, "head")
