"""Optional registration, and each person's record."""

from judgebot.judge.addresses import typed_address
from judgebot.judge.command import Who, command
from judgebot.judge.dates import DateError, find_zone
from judgebot.judge.game import Status
from judgebot.judge.listing import all_rows
from judgebot.judge.session import Session
from judgebot.judge.wording import Refusal, Text
from judgebot.protocol.script import Statement

_KEPT = ("Name", "Site", "Country", "Level", "Timezone")
_LONGEST_VALUE = 80


@command("REGISTER", "REGISTER, Key: value lines, END", Who.ANYONE)
def register(session: Session, statement: Statement) -> None:
    """Optional. Keeps your Name, Site, Country, Level and Timezone, which anyone can read with WHOIS. Other
    lines, such as Phone and Address, are thrown away. Send it again to change them."""
    given = {}
    for line in statement.text:
        key, colon, value = line.partition(":")
        if colon and value.strip():
            given["".join(key.split()).title()] = session.echo(" ".join(value.split()))[:_LONGEST_VALUE]
    kept = {key: given[key] for key in _KEPT if key in given}
    if not kept:
        raise Refusal("people.form")
    person = session.office.person(session.address)
    if "Timezone" in kept:
        try:
            kept["Timezone"] = person.zone = find_zone(kept["Timezone"]).key
        except DateError as error:
            del kept["Timezone"]
            session.say(str(error))
    person.registration |= kept
    session.office.repository.save_person(session.address, person)
    session.say(
        Text("people.registered", registration=person.registration, dropped=given.keys() - kept.keys())
    )


@command("IAMALSO", "IAMALSO old-address", Who.ANYONE)
def i_am_also(session: Session, statement: Statement) -> None:
    """Sent from a new address, makes it share the old one's registration and dedication. To move a game's
    mail, use SET ADDRESS."""
    repository, old_address = session.office.repository, typed_address(statement.argument)
    old, new = repository.person(old_address), repository.person(session.address)
    if old is None:
        raise Refusal("people.unknown")
    if new and new.number != old.number and (new.dedication.games or new.dedication.takeovers):
        raise Refusal("people.has_own_record")
    repository.save_person(session.address, old)
    session.say(Text("people.linked", address=session.address, old=old_address))


@command("WHOIS", "WHOIS address", Who.ANYONE)
def whois(session: Session, statement: Statement) -> None:
    """What that person has registered."""
    address = typed_address(statement.argument)
    person = session.office.person(address)
    if not person.registration:
        raise Refusal("people.unknown")
    session.say(Text("people.whois", address=address, registration=person.registration))


@command("WHOGAME", "WHOGAME game [FULL]", Who.ANYONE)
def whogame(session: Session, statement: Statement) -> None:
    """WHOIS for the master and the players, and with FULL the observers. Until a gunboat game is finished,
    only its master may ask."""
    words = [word for word in statement.argument.lower().split() if word != "full"]
    view = session.view_of(words[0] if words else "")
    is_master = (
        session.presence is not None and session.viewer.master and session.table.game.name == view.name
    )
    if view.rules.gunboat and view.status is not Status.FINISHED and not is_master:
        raise Refusal("people.gunboat", game=view.name)
    with_observers = len(words) < len(statement.argument.split())
    for row in all_rows(view):
        if with_observers or row.title != "Observer":
            registration = session.office.person(row.identity).registration if row.identity else {}
            whois_text = Text("people.whois", address=row.address, registration=registration)
            session.say(Text("people.in_game", game=view.name, title=row.title, whois=whois_text))


@command("INFO PLAYER, GET DEDICATION", "INFO PLAYER address | GET DEDICATION", Who.ANYONE)
def info_player(session: Session, statement: Statement) -> None:
    """Dedication points and punctuality in rated games: someone else's, or your own. Orders on time earn 3
    points and late ones cost 1; abandoning a power costs 49 and civil disorder 100."""
    address = typed_address(statement.argument) or session.address
    record = session.office.person(address).dedication
    session.say(Text("people.dedication", address=session.echo(address), record=record))
