from itertools import pairwise

from adjudicator import PhaseKind
from judgebot.web.chart import chart_of
from tests.views.pictures.games import played


def test_there_is_no_chart_until_a_year_has_ended():
    turns = played("standard", 8)[:1]
    assert chart_of(turns, turns[0].after) is None


def test_each_year_has_the_centres_owned_in_its_winter():
    turns = played("standard", 8)
    chart = chart_of(turns, turns[-1].after)
    winters = [turn.before for turn in turns if turn.before.phase.kind is PhaseKind.ADJUSTMENT]
    assert chart.years[:3] == ["Start", "1901", "1902"]
    for line in chart.series:
        assert line.counts[:3] == [
            len(each.centres_of(line.power.key)) for each in (turns[0].before, *winters[:2])
        ]


def test_names_do_not_overlap_even_in_chaos():
    turns = played("chaos", 8)
    chart = chart_of(turns, turns[-1].after)
    heights = sorted(line.name_y for line in chart.series if line.name_y is not None)
    assert (len(chart.series), len(heights)) == (34, 12)
    assert all(lower - upper >= 16 for upper, lower in pairwise(heights))
    assert 0 < heights[0] < heights[-1] <= 270
