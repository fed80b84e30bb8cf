import pytest

from tests.judge.harness import Club


@pytest.fixture
def new_club(tmp_path):
    """Makes a judge with the settings given."""
    clubs = []

    def make(**settings):
        clubs.append(Club(tmp_path / f"judge{len(clubs)}.sqlite", **settings))
        return clubs[-1]

    yield make
    for club in clubs:
        club.connection.close()


@pytest.fixture
def club(new_club):
    return new_club()
