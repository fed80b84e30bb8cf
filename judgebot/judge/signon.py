"""Checks a sign-on's password, and slows down guessing without ever locking the real player out.

A stranger's guesses are counted for the seat, which after a few hears only its own address. A guesser who
forges that address sees no reply; after many such guesses the seat also wants a code from the reply.
"""

from collections.abc import Sequence
from datetime import datetime

from judgebot.judge.deadlines import HOUR
from judgebot.judge.game import Guesses, Member
from judgebot.judge.passwords import code_for, is_acceptable, password_fits
from judgebot.judge.session import Session
from judgebot.judge.table import Table
from judgebot.judge.wording import FatalRefusal, Refusal

OWN_ADDRESS_ALLOWANCE = 30
"""A member's own address gets this many times a stranger's tries."""


def check_new_password(password: str) -> None:
    if not is_acceptable(password):
        raise FatalRefusal("joining.bad_password")


def identify(
    session: Session, table: Table, letter: str, members: Sequence[Member], password: str
) -> Member | None:
    """The member whose password this is. A wrong one is counted."""
    game, office = table.game, session.office
    own = [member for member in members if _is_from(session, member)]
    heard = [member for member in own if not _lacks_code(session, member)]
    if not _is_throttled(session, game.guesses.get(letter)):
        heard += [member for member in members if not _is_from(session, member)]
    for member in heard:
        if password_fits(password, member.password, office.key):
            return member
    # Counted for a bot's seat too, which would otherwise stand out in a gunboat game.
    game.guesses[letter] = _one_more(game.guesses.get(letter), office.now)
    for member in own:
        member.guesses = _one_more(member.guesses, office.now)
    office.repository.save(game)
    return None


def wrong_password(session: Session, table: Table, letter: str, members: Sequence[Member] = ()) -> Refusal:
    """The same answer whether the password or the power is wrong, and whoever plays it."""
    own = (one for one in members if one.uses(session.address) and _is_throttled(session, one.guesses))
    return FatalRefusal(
        "joining.wrong_password",
        game=table.game.name,
        throttled=_is_throttled(session, table.game.guesses.get(letter)),
        code=next((code_for(member.password, session.office.key) for member in own), None),
    )


def _is_from(session: Session, member: Member) -> bool:
    incoming = session.incoming
    return member.uses(session.address) or (incoming.authenticated and member.uses(incoming.sender))


def _lacks_code(session: Session, member: Member) -> bool:
    if not _is_throttled(session, member.guesses, OWN_ADDRESS_ALLOWANCE):
        return False
    return code_for(member.password, session.office.key) not in session.incoming.subject


def _is_throttled(session: Session, guesses: Guesses | None, allowance: int = 1) -> bool:
    office = session.office
    if guesses is None or office.now >= guesses.since + HOUR:
        return False
    return guesses.count >= office.settings.max_wrong_passwords * allowance


def _one_more(guesses: Guesses | None, now: datetime) -> Guesses:
    if guesses is None or now >= guesses.since + HOUR:
        return Guesses(count=1, since=now)
    return Guesses(count=guesses.count + 1, since=guesses.since)
