from collections import Counter
from random import Random

import pytest

from adjudicator import Convoy, Outcome, SupportHold, SupportMove, adjudicate, legal_orders
from judgebot.diplomat.bot import Situation
from judgebot.diplomat.registry import load_bot
from tests.diplomat.boards import START, position, texts


def answers(bot, where, power, times=30):
    return [load_bot(bot).choose(Situation(where, power), Random(seed)) for seed in range(times)]


def different(bot, where, power):
    return {", ".join(texts(answer)) for answer in answers(bot, where, power)}


def test_hold_holds_disbands_and_builds():
    assert different("hold", START, "FRANCE") == {"A MAR H, A PAR H, F BRE H"}
    retreat = position("S1905R", dislodged={"FRANCE": {"A PAR": ["GAS"]}}, GERMANY="A PAR")
    assert different("hold", retreat, "FRANCE") == {"A PAR DISBAND"}
    winter = position("F1905B", FRANCE="A PAR, A MAR")
    assert different("hold", winter, "FRANCE") == {"BUILD A BRE", "BUILD F BRE"}


def test_support_hold_supports_any_friend_and_never_a_stranger():
    where = position(FRANCE="A PAR, F BRE, F PIC, A SPA", GERMANY="A BUR, A MAR")
    assert different("support-hold", where, "FRANCE") == {
        f"A PAR S F {friend}, A SPA H, F BRE S F PIC, F PIC S F BRE" for friend in ("BRE", "PIC")
    }


@pytest.mark.parametrize(
    ("enemies", "needed"),
    [
        ("A RUH, A MUN", "A BUR"),  # only Burgundy is in danger
        ("A RUH, A MUN, A BEL, F ENG, F MAO", "F BRE"),  # one support can't save Burgundy
        ("A RUH, A MUN, F ENG, F MAO", "F BRE"),  # equal danger, but Brest is a centre
    ],
)
def test_dumb_support_hold_supports_where_it_counts(enemies, needed):
    where = position(FRANCE="A PAR, F BRE, A BUR", GERMANY=enemies)
    assert all(f"A PAR S {needed}" in answer for answer in different("dumb-support-hold", where, "FRANCE"))


def test_random_gives_every_legal_order_about_equally_often():
    where = position(FRANCE="A PAR", GERMANY="A BUR")
    legal = legal_orders(where, "FRANCE")["PAR"]
    counts = Counter(answer[0] for answer in answers("random", where, "FRANCE", 100 * len(legal)))
    assert set(counts) == set(legal)
    assert 70 < min(counts.values()) <= max(counts.values()) < 130


@pytest.mark.parametrize("bot", ["consistent-random", "smarter"])
def test_consistent_bots_give_no_void_support_or_broken_convoy(bot):
    where = position(ENGLAND="A LON, A YOR, F NTH, F NWG, F EDI", FRANCE="F ENG, A BEL")
    kinds = set()
    for answer in answers(bot, where, "ENGLAND", 100):
        kinds.update(map(type, answer))
        outcomes = {outcome for result in adjudicate(where, answer).results for outcome in result.outcome}
        assert not outcomes & {Outcome.VOID, Outcome.NO_CONVOY}
    assert kinds >= {Convoy, SupportHold, SupportMove}


def test_consistent_retreats_do_not_collide():
    where = position(
        "S1905R", dislodged={"FRANCE": {"A PAR": ["GAS"], "A MAR": ["GAS"]}}, GERMANY="A PAR, A MAR"
    )
    assert {answer.count("- GAS") for answer in different("consistent-random", where, "FRANCE")} == {0, 1}


def test_smarter_takes_vacant_centres_in_fall_only():
    assert different("smarter", position("F1905M", FRANCE="A PIC, F NAF"), "FRANCE") == {
        "A PIC - BEL, F NAF - TUN"
    }
    assert len(different("smarter", position("S1905M", FRANCE="A PIC, F NAF"), "FRANCE")) > 5
