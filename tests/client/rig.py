"""A real Client on a real database, alone or joined to a real Judge by a mail system that we control."""

from datetime import UTC, datetime, timedelta
from random import Random

from judgebot.client import Client, ClientSettings
from judgebot.client.seat import Entry, Seat
from judgebot.diplomat.registry import QUICK_BOT, load_bot
from judgebot.judge.gamemaster import Judge
from judgebot.judge.settings import JudgeSettings
from judgebot.letters import Incoming
from judgebot.store.database import open_database
from judgebot.store.games import SqliteGames
from judgebot.store.seats import SqliteSeats

JUDGE, HOME, KEEPER, MASTER = (f"{name}@example.org" for name in ("judge", "bots", "keeper", "gm"))
PASSWORD = "Sesame42"
START = datetime(2024, 1, 8, 10, tzinfo=UTC)


class Seats:
    def __init__(self, folder, now=START):
        self.connection = open_database(folder / "seats.db")
        self.connection.execute("PRAGMA synchronous = OFF")
        self.store = SqliteSeats(self.connection)
        self.client = Client(ClientSettings(), self.store, address=HOME, keeper=KEEPER)
        self.now, self.rng = now, Random(1)
        self.sent, self.to_keeper = [], []
        self.choose = lambda turn: load_bot(turn.bot).choose(turn.situation, self.rng)
        self.situations = []

    def add(self, game="alpha", entry=Entry.JOIN, **details):
        seat = Seat(JUDGE, game, details.pop("bot", QUICK_BOT), entry, PASSWORD, **details)
        self.store.add(seat)
        return seat

    def seat(self, seat_id=1):
        return self.store.get(seat_id)

    def change(self, action, seat_id=1):
        seat = self.seat(seat_id)
        action(seat)
        self.store.save(seat)

    def post(self, letters):
        for letter in letters:
            (self.sent if letter.seat_address else self.to_keeper).append(letter)
            assert letter.to == (JUDGE if letter.seat_address else KEEPER)
            assert letter.seat_address or PASSWORD not in letter.subject + letter.body

    def work(self):
        """Does all that is due. Returns the mail that this sent to the Judge."""
        before = len(self.sent)
        for seat_id in self.client.due(self.now):
            self.post(self.client.wake(seat_id, self.now))
        for turn in self.client.bot_turns(99):
            self.situations.append(turn.situation)
            self.post(self.client.submit_bot_orders(turn.key, self.choose(turn), self.now))
        assert not self.client.due(self.now)
        return self.sent[before:]

    def deliver(self, subject, text, *, to=None, sender=JUDGE, written=None, authenticated=False):
        before = len(self.sent)
        mail = Incoming(
            sender, subject, self.now, text=text, written=written or self.now, authenticated=authenticated
        )
        self.post(self.client.receive(to or self.seat().address(HOME), mail, self.now))
        self.work()
        return self.sent[before:]

    def next_time(self):
        (due,) = self.connection.execute("SELECT min(due) FROM seats").fetchone()
        return None if due is None else max(self.now, datetime.fromtimestamp(due + 1e-3, UTC))

    def wait(self, until):
        """Lets every timer up to then go off."""
        before = len(self.sent)
        while (time := self.next_time()) and time <= until:
            self.now = time
            self.work()
        self.now = until
        return self.sent[before:]


class World(Seats):
    """`copies(letter)` says how many times a mail between the Judge and a seat arrives."""

    def __init__(self, folder):
        super().__init__(folder)
        self.judge = Judge(JudgeSettings(address=JUDGE), SqliteGames(self.connection), b"key" * 11, Random(2))
        self.copies = lambda letter: 1
        self.from_judge, self._carried, self._answers = [], 0, 0

    def mail(self, sender, text, subject="test"):
        incoming = Incoming(sender, subject, self.now, lines=tuple(text.splitlines()), text=text)
        letters = self.judge.receive(incoming, self.now)
        self.from_judge += letters
        return letters

    def create(self, *settings, options="standard gunboat"):
        lines = [f"CREATE ?alpha boss {options}", "BECOME MASTER", *(f"SET {each}" for each in settings)]
        self.mail(MASTER, "\n".join(lines))

    def master(self, text):
        self.mail(MASTER, f"SIGNON Malpha boss\n{text}")
        self.settle()

    def settle(self):
        """Carries mail both ways until there is no more."""
        while self._step():
            pass

    def _step(self):
        self.work()
        due, turns = self.judge.due(self.now), self.judge.bot_turns(99)
        for name in due:
            self.from_judge += self.judge.wake(name, self.now)
        for turn in turns:
            orders = load_bot(turn.bot).choose(turn.situation, self.rng)
            self.from_judge += self.judge.submit_bot_orders(turn.key, orders, self.now)
        requests, self._carried = self.sent[self._carried :], len(self.sent)
        for letter in requests:
            for _ in range(self.copies(letter)):
                self.mail(letter.seat_address, letter.body, letter.subject)
        answers, self._answers = self.from_judge[self._answers :], len(self.from_judge)
        for letter in answers:
            for _ in range(self.copies(letter) if letter.to.startswith("bots") else 0):
                self.deliver(letter.subject, letter.body, to=letter.to)
        return due or turns or requests or answers

    def run(self, until, limit=timedelta(days=400)):
        """Moves the clock from one timer to the next until the condition holds."""
        end = self.now + limit
        self.settle()
        while not until():
            assert self.now < end, [(seat.state, seat.trouble, seat.errand) for seat in self.store.all()]
            wake = self.game.wake_at
            self.now = max(self.now, min(filter(None, (self.next_time(), wake, end))))
            self.settle()

    @property
    def game(self):
        return SqliteGames(self.connection).load("alpha")

    @property
    def position(self):
        return self.judge.gate.view("alpha").position

    def reach(self, phase):
        self.run(lambda: str(self.position.phase) == phase)

    def subjects(self, words):
        return [letter.subject for letter in self.from_judge if words in letter.subject]


def asks_for_list(letters):
    return any(line.startswith("LIST") for letter in letters for line in letter.body.splitlines())
