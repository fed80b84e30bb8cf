"""Checks a sign-on's password, and slows down guessing."""

from collections.abc import Sequence

from judgebot.judge.deadlines import HOUR
from judgebot.judge.game import Guesses, Member
from judgebot.judge.passwords import is_acceptable, password_fits
from judgebot.judge.session import Session
from judgebot.judge.table import Table
from judgebot.judge.wording import FatalRefusal, Refusal


def check_new_password(password: str) -> None:
    if not is_acceptable(password):
        raise FatalRefusal("joining.bad_password")


def identify(
    session: Session, table: Table, letter: str, members: Sequence[Member], password: str
) -> Member | None:
    """The member whose password this is. A wrong one is counted against the letter.

    While a letter is being guessed at, only mail whose reply goes to a member's own address is tried, so a
    guesser learns nothing and the real player is never locked out.
    """
    own = [member for member in members if _is_from(session, member)]
    tried = own if is_throttled(session, table, letter) else [*own, *members]
    for member in tried:
        if password_fits(password, member.password, session.office.key):
            return member
    # Counted for a bot's seat too, which would otherwise stand out in a gunboat game.
    _count_guess(session, table, letter)
    return None


def wrong_password(session: Session, table: Table, letter: str) -> Refusal:
    """The same answer whether the password or the power is wrong, and whoever plays it."""
    return FatalRefusal(
        "joining.wrong_password", game=table.game.name, throttled=is_throttled(session, table, letter)
    )


def is_throttled(session: Session, table: Table, letter: str) -> bool:
    guesses, office = table.game.guesses.get(letter), session.office
    if guesses is None or office.now >= guesses.since + HOUR:
        return False
    return guesses.count >= office.settings.max_wrong_passwords


def _is_from(session: Session, member: Member) -> bool:
    incoming = session.incoming
    return member.uses(session.address) or (incoming.authenticated and member.uses(incoming.sender))


def _count_guess(session: Session, table: Table, letter: str) -> None:
    game, now = table.game, session.office.now
    guesses = game.guesses.get(letter)
    if guesses is None or now >= guesses.since + HOUR:
        guesses = game.guesses[letter] = Guesses(count=0, since=now)
    guesses.count += 1
    if guesses.count == session.office.settings.max_wrong_passwords:
        guesses.since = now
    session.office.repository.save(game)
