import stat
from contextlib import closing

import pytest
from typer.testing import CliRunner

from judgebot.cli.main import build_app
from judgebot.config import load_config
from judgebot.daemon.site import Site
from judgebot.letters import Incoming
from tests.protocol.reading.samples import LIST, MOVEMENT, changed

ADD = ("add", "--judge", "Judge@example.org", "--game", "Alpha")


@pytest.fixture
def seat(tmp_path):
    def run(*arguments, text="Sesame42\n", status=0, **options):
        arguments = ["seat", *map(str, arguments), "--data", str(tmp_path / "data")]
        result = CliRunner().invoke(
            build_app("seat"), arguments, input=text, catch_exceptions=False, **options
        )
        assert result.exit_code == status, result.output
        assert "Sesame42" not in result.output
        return result.output

    return run


def opened(tmp_path):
    return closing(Site(load_config(data=tmp_path / "data")))


def first_mails(tmp_path):
    with opened(tmp_path) as site:
        return [
            letter for each in site.client.due(site.now()) for letter in site.client.wake(each, site.now())
        ]


@pytest.mark.parametrize(
    ("flags", "script"),
    [
        (["--join"], "SIGNON ?alpha Sesame42"),
        (
            ["--join", "--power", "india", "--variant", "Youngstown", "--gunboat"],
            "SIGNON ?alpha Sesame42 youngstown gunboat\nSET PREFERENCE N",
        ),
        (["--join", "--preferences", "f[eg]"], "SIGNON ?alpha Sesame42\nSET PREFERENCE F[EG]"),
        (["--take-over", "--power", "t"], "SIGNON Talpha Sesame42\nSET NOWAIT\nLIST alpha"),
        (["--power", "3-StP"], "SIGNON 3alpha Sesame42\nSET ADDRESS {}\nLIST alpha"),
        (["--join", "--dialect", "DPjudge"], "JOIN alpha Sesame42"),
    ],
)
def test_each_way_in(seat, tmp_path, flags, script):
    address = seat(*ADD, *flags).splitlines()[0].split()[-1]
    (letter,) = first_mails(tmp_path)
    assert (letter.to, letter.seat_address) == ("judge@example.org", address)
    assert letter.body == f"{script.format(address)}\nSIGNOFF\n"


def test_the_password_comes_from_a_file_or_the_environment_and_only_the_owner_can_read_it(seat, tmp_path):
    (tmp_path / "password").write_bytes(b"\xef\xbb\xbfFromFile \r\n")
    seat(*ADD, "--join", "--password-file", tmp_path / "password")
    seat(*ADD, "--join", env={"JUDGEBOT_SEAT_PASSWORD": "FromEnvironment"})
    assert [letter.body.split()[2] for letter in first_mails(tmp_path)] == ["FromFile", "FromEnvironment"]
    holders = [
        path for path in (tmp_path / "data").rglob("*") if path.is_file() and b"FromFile" in path.read_bytes()
    ]
    assert {stat.S_IMODE(path.stat().st_mode) for path in holders} == {0o600}


def test_list_show_pause_resume_and_remove(seat, tmp_path):
    seat(*ADD, "--power", "France", "--bot", "hold")
    with opened(tmp_path) as site:
        address = site.seats.get(1).address(site.config.mail.address)
        for subject, text in (LIST, changed(MOVEMENT, "Kiel", "Keel")):
            site.client.receive(
                address, Incoming("judge@example.org", subject, site.now(), text=text), site.now()
            )
    row = " ".join(seat("list").splitlines()[1].split())
    assert row == "1 alpha judge@example.org F hold F1901M 2024-01-15 23:30 UTC playing, IN TROUBLE"
    assert "line 12: standard has no province 'Keel'" in seat("show", "Alpha")
    assert "Movement results for" in seat("show", 1, "--unreadable")
    seat("pause", 1)
    assert first_mails(tmp_path) == []
    assert "paused" in seat("list")
    status = CliRunner().invoke(build_app("status"), ["status", "--data", str(tmp_path / "data")])
    assert "seat 1, alpha at judge@example.org: paused" in status.output
    seat("resume", 1)
    assert len(first_mails(tmp_path)) == 1
    assert "has not been told" in seat("remove", "alpha")
    assert seat("list") == "There are no seats.\n"
    with opened(tmp_path) as site:
        assert "Sesame42" not in str(tuple(site.connection.execute("SELECT * FROM seats").fetchone()))


def test_with_our_own_judge_off_the_first_seat_in_a_game_has_the_plain_address(seat, tmp_path):
    config = tmp_path / "judgebot.toml"
    config.write_text('[mail]\naddress = "bots@example.org"\n[judge]\nenabled = false\n')
    assert "is bots@example.org" in seat(*ADD, "--join", "--config", config)
    assert "is bots+" in seat(*ADD, "--join", "--config", config)
    assert "several seats" in seat("show", "alpha", status=1)
    assert "own address" in seat(
        "add", "--judge", "bots@example.org", "--game", "g", "--join", "--config", config, status=1
    )


@pytest.mark.parametrize(
    ("arguments", "text", "complaint"),
    [
        (ADD, "pw", "give --power"),
        ((*ADD, "--join", "--take-over"), "pw", "not both"),
        ((*ADD, "--power", "Atlantis"), "pw", "not a power"),
        ((*ADD, "--join", "--variant", "moon"), "pw", "moon"),
        ((*ADD, "--join", "--bot", "genius"), "pw", "genius"),
        ((*ADD, "--join", "--preferences", "F\nRESIGN"), "pw", "letters"),
        ((*ADD, "--join", "--preferences", "France"), "pw", "letters"),
        ((*ADD, "--join", "--preferences", "FZ", "--variant", "standard"), "pw", "letters"),
        ((*ADD, "--join", "--preferences", "E", "--power", "F"), "pw", "not both"),
        ((*ADD, "--join", "--advice"), "pw", "keeper"),
        ((*ADD, "--join"), "", "needs a password"),
        ((*ADD, "--join"), "two words", "one word"),
        ((*ADD, "--join", "--password-file", "nowhere"), "", "nowhere: No such file"),
        (("add", "--judge", "Judge <j@example.org>", "--game", "g", "--join"), "pw", "bare mail address"),
        (("add", "--judge", "j@example.org", "--game", "a b", "--join"), "pw", "not a game's name"),
        ((*ADD, "--power", "E"), "pw", "already plays"),
        (("show", "9"), "", "no seat '9'"),
    ],
)
def test_clear_errors(seat, arguments, text, complaint):
    seat(*ADD, "--power", "England")
    assert complaint in seat(*arguments, text=text, status=1)
    assert len(seat("list").splitlines()) == 2
