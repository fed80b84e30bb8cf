"""A seat is fed the mail that njudge sent to one player."""

from datetime import timedelta

import pytest

from adjudicator import orders_due
from judgebot.client.seat import Stage
from judgebot.protocol.reading import read_report
from judgebot.views import reports
from tests.client.grammar import assert_strict, order_lines
from tests.client.rig import Seats, asks_for_list
from tests.recordings import mailbox, positions
from tests.views.recorded import GAMES


def seated(folder, game):
    mails, truth = mailbox(game)
    seats = Seats(folder, mails[0].written)
    seats.add(truth["game"], bot="random", variant_words=f"{truth['variant']} gunboat")
    seats.work()
    return seats, mails, truth["power"].upper()


def deliver(seats, mail):
    return seats.deliver(mail.subject, mail.text, written=mail.written)


@pytest.mark.parametrize("game", GAMES)
def test_every_phase_is_ordered_without_list_though_every_third_mail_comes_twice(tmp_path, game):
    seats, mails, power = seated(tmp_path, game)
    for index, mail in enumerate(mails):
        seats.now += timedelta(seconds=1)
        for _ in range(1 + (index % 3 == 0)):
            for letter in deliver(seats, mail):
                for line in order_lines(letter.body):
                    assert_strict(line, positions(game)[index])
    live = dict.fromkeys(each for each in positions(game) if each and not each.over)
    due = [each for each in live if orders_due(each, power) and each.centres_of(power)]
    assert [situation.position for situation in seats.situations] == due
    assert not asks_for_list(seats.sent)
    assert (seats.seat().stage is Stage.OVER) == positions(game)[-1].over


def answer(seats, letter, position, deadline):
    """As njudge would, for a game that stands at this position."""
    seat = seats.seat()
    head = f":: Judge: TEST  Game: {seat.game}  Variant: {position.board.name} Gunboat\n"
    head += f":: Deadline: {position.phase} {deadline:%a %b %d %Y %H:%M:%S %z}\n\n"
    status = reports.position_status(position, seat.game, 1) if asks_for_list([letter]) else ""
    code = f"TEST:{seat.game} - {position.phase}" if "SIGNON" in letter.body else "TEST"
    return seats.deliver(f"Re: {code} {letter.subject}", head + status)


@pytest.mark.parametrize("game", ["v1898", "britain"])
def test_lost_results_are_made_up_for_by_a_timer_before_their_deadline(tmp_path, game):
    mails = mailbox(game)[0]
    for lost in (index for index, mail in enumerate(mails) if mail.subject.endswith("Results")):
        (tmp_path / str(lost)).mkdir()
        seats, _, _ = seated(tmp_path / str(lost), game)
        for mail in mails[:lost]:
            seats.now = mail.written
            deliver(seats, mail)
        position, deadline = (
            positions(game)[lost],
            read_report(mails[lost].subject, mails[lost].text).deadline,
        )
        seats.wait(mails[lost].written)
        while seats.seat().plan.phase != str(position.phase):
            letters = seats.wait(seats.next_time())
            while letters and seats.seat().plan.phase != str(position.phase):
                letters = answer(seats, letters[-1], position, deadline)
        assert seats.now < deadline - timedelta(hours=4), mails[lost].subject
        assert seats.client.desk(seats.seat(), seats.now).tracker.position == position
