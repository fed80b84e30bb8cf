import sqlite3
from contextlib import closing

import pytest

from judgebot.store import database
from judgebot.store.database import (
    NewerDatabaseError,
    erase_journal,
    is_storage_fault,
    open_database,
    savepoint,
    transaction,
)


@pytest.fixture
def connection(tmp_path):
    with closing(open_database(tmp_path / "db")) as connection:
        yield connection


def facts(connection):
    return [row[0] for row in connection.execute("SELECT name FROM facts")]


def add(connection, name, value=""):
    connection.execute("INSERT INTO facts VALUES (?, ?)", (name, value))


def test_the_file_is_private(tmp_path, connection):
    assert {path.stat().st_mode & 0o777 for path in tmp_path.iterdir()} == {0o600}


def test_a_later_release_s_file_is_refused(tmp_path, connection):
    connection.execute("PRAGMA user_version = 999")
    with pytest.raises(NewerDatabaseError, match="format 999"):
        open_database(tmp_path / "db")


def test_a_migration_is_applied_whole_or_not_at_all(tmp_path, monkeypatch):
    monkeypatch.setattr(database, "MIGRATIONS", tmp_path)
    (tmp_path / "0001_first.sql").write_text("CREATE TABLE facts (name, value);\n")
    open_database(tmp_path / "db").close()
    second = tmp_path / "0002_second.sql"
    second.write_text("INSERT INTO facts VALUES ('once', '');\nNONSENSE;\n")
    with pytest.raises(sqlite3.OperationalError):
        open_database(tmp_path / "db")
    second.write_text("INSERT INTO facts VALUES ('once', '');\n")
    open_database(tmp_path / "db").close()
    with closing(open_database(tmp_path / "db")) as connection:
        assert facts(connection) == ["once"]


def test_a_failed_part_leaves_the_rest_of_its_transaction(connection):
    with transaction(connection):
        add(connection, "kept")
        with pytest.raises(KeyError), savepoint(connection):
            add(connection, "undone")
            raise KeyError
    assert facts(connection) == ["kept"]


def test_a_full_disk_is_a_storage_fault_and_a_bad_query_is_not(connection):
    connection.execute("PRAGMA max_page_count = 1")
    with pytest.raises(sqlite3.OperationalError) as full, transaction(connection):
        add(connection, "big", "x" * 100_000)
    with pytest.raises(sqlite3.OperationalError) as mistake:
        connection.execute("SELECT nothing_of_the_kind")
    assert is_storage_fault(full.value)
    assert not is_storage_fault(mistake.value)
    assert not is_storage_fault(ValueError())


def test_erasing_the_journal_gives_way_to_a_reader(tmp_path, connection):
    with closing(open_database(tmp_path / "db")) as reader:
        reader.execute("BEGIN")
        facts(reader)
        add(connection, "new")
        assert not erase_journal(connection)
    assert erase_journal(connection)
    assert (tmp_path / "db-wal").stat().st_size == 0
