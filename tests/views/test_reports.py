from adjudicator import Position, adjudicate_text, load_variant, parse_order, position_from_json
from judgebot.views import reports
from judgebot.views.confirmations import order_lines


def position(phase, **parts):
    return position_from_json({"variant": "standard", "phase": phase, **parts})


def confirmed(position, power, *texts):
    return order_lines(position, power, [parse_order(text, position, power) for text in texts])


BATTLE = position(
    "F1901M",
    units={"ENGLAND": ["F NTH", "A LON"], "FRANCE": ["F ENG", "A BEL"], "GERMANY": ["F HEL", "F DEN"]},
    centres={"ENGLAND": ["LON"], "FRANCE": ["BRE", "PAR"], "GERMANY": ["KIE"]},
)
BATTLE_ORDERS = {
    "ENGLAND": ["A Lon-Nwy", "F Nth C A Lon-Nwy"],
    "FRANCE": ["F Eng S F Hel-Nth"],
    "GERMANY": ["F Hel-Nth", "F Den S F Hel"],
}


def test_movement_results_with_a_dislodgement():
    turn, _ = adjudicate_text(BATTLE, BATTLE_ORDERS)
    assert reports.results(turn, "alpha", 2) == (
        "Movement results for Fall of 1901. (alpha.002)\n\n"
        "England: Army London -> North Sea -> Norway. (*no convoy*)\n"
        "England: Fleet North Sea CONVOY Army London -> Norway. (*dislodged*)\n\n"
        "France: Army Belgium, No Order Processed.\n"
        "France: Fleet English Channel SUPPORT German Fleet Helgoland Bight -> North Sea.\n\n"
        "Germany: Fleet Denmark SUPPORT Fleet Helgoland Bight. (*void*)\n"
        "Germany: Fleet Helgoland Bight -> North Sea.\n\n\n"
        "The following units were dislodged:\n\n"
        "The English Fleet in the North Sea can retreat to Edinburgh or Holland or\n"
        "Norwegian Sea or Norway or Skagerrak or Yorkshire.\n"
    )
    assert (
        reports.next_phase(turn.after, "alpha")
        == "The next phase of 'alpha' will be Retreats for Fall of 1901.\n"
    )


def test_ownership_closes_the_fall_after_the_retreats():
    retreats = adjudicate_text(BATTLE, BATTLE_ORDERS)[0].after
    report = reports.results(adjudicate_text(retreats, {})[0], "alpha", 3, {"FRANCE": "CD"})
    assert report.startswith(
        "Retreat results for Fall of 1901.  (alpha.003)\n\n"
        "England:                  Fleet North Sea, No Order Processed (DISBAND).\n\n"
        "Ownership of supply centers:\n\n"
        "England:   London.\n"
        "France:    Belgium, Brest, Paris.\n"
        "Germany:   Denmark, Kiel.\n"
        "Unowned:   Ankara, Berlin, Budapest, Bulgaria, Constantinople, Edinburgh,\n"
        "           Greece, "
    )
    assert report.endswith(
        ".\n\nEngland:   1 Supply center,   1 Unit:   Builds   0 units.\n"
        "France:    3 Supply centers,  2 Units:  Builds   1 unit.  (* CD *)\n"
        "Germany:   2 Supply centers,  2 Units:  Builds   0 units.\n"
    )


def test_list_shows_and_counts_a_dislodged_unit():
    status = reports.position_status(adjudicate_text(BATTLE, BATTLE_ORDERS)[0].after, "alpha", 3)
    assert status.startswith(
        "Status of the Retreat phase for Fall of 1901.  (alpha.003)\n\nEngland: Army London.\n"
    )
    assert "England: Fleet North Sea can retreat to Edinburgh or Holland or" in status
    assert "England:   1 Supply center,   2 Units:  Removes  1 unit.\n" in status


def test_retreats_that_meet():
    before = position(
        "S1901R", units={}, dislodged={"GERMANY": {"A SIL": ["BOH"]}, "RUSSIA": {"A GAL": ["BOH"]}}
    )
    turn, _ = adjudicate_text(before, {"GERMANY": ["Sil-Boh"], "RUSSIA": ["Gal-Boh"]})
    assert "Germany:                  Army  Silesia -> Bohemia (*bounce, destroyed*).\n" in reports.results(
        turn, "a", 2
    )


WINTER = position(
    "F1901B",
    units={"ENGLAND": ["F NTH", "F NAO", "A LON"], "RUSSIA": ["A MOS", "A WAR"]},
    centres={"ENGLAND": ["LON"], "RUSSIA": ["MOS", "WAR", "SEV", "STP", "SWE"]},
)


def test_adjustments_list_what_was_left_out_last():
    turn, _ = adjudicate_text(WINTER, {"ENGLAND": ["remove nth"], "RUSSIA": ["build f stp/nc"]})
    assert reports.results(turn, "alpha", 3).splitlines()[2:] == [
        "England:                  Removes the fleet in the North Sea.",
        "Russia:                   Builds a fleet in St Petersburg (north coast).",
        "England:                  Defaults, removing the fleet in the North Atlantic Ocean.",
        "Russia:                   1 build pending.",
        "Russia:                   1 unusable build waived.",
    ]


def test_a_confirmation_of_builds():
    assert confirmed(WINTER, "RUSSIA", "build a sev", "waive") == [
        "Russia:                   Builds an army in Sevastopol.",
        "Russia:                   Build waived.",
        "Russia:                   1 unusable build pending.",
    ]


def test_a_convoy_warns_until_army_and_fleet_agree():
    assert confirmed(BATTLE, "ENGLAND", "Lon-Nwy") == [
        "England: Army London -> North Sea -> Norway. (*WARN: check convoy*)",
        "England: Fleet North Sea, No Order Processed.",
    ]
    assert confirmed(BATTLE, "ENGLAND", "Nth C Lon-Nwy")[1].endswith("Norway. (*WARN: check convoy*)")
    assert "WARN" not in str(confirmed(BATTLE, "ENGLAND", "Lon-Nwy", "Nth C Lon-Nwy"))


def test_an_own_fleets_convoy_shows_that_the_army_will_go_by_sea():
    assert confirmed(BATTLE, "ENGLAND", "Lon-Yor", "Nth C Lon-Yor")[0].endswith("-> North Sea -> Yorkshire.")


def test_a_confirmation_tells_nothing_of_another_powers_orders():
    move = parse_order("Bel-Lon", BATTLE, "FRANCE")
    help_ = parse_order("Nth C Bel-Lon", BATTLE, "ENGLAND")
    alone = order_lines(BATTLE, "FRANCE", [move])
    assert alone[0] == "France: Army Belgium -> North Sea -> London."
    assert order_lines(BATTLE, "FRANCE", [move, help_]) == alone
    assert "WARN" not in str(order_lines(BATTLE, "ENGLAND", [help_]))


def test_the_master_sees_each_powers_state_above_its_orders():
    statuses = {"FRANCE": "Move Required", "ENGLAND": "Move Submitted"}
    report = reports.master_confirmation(BATTLE, statuses, [parse_order("Lon H", BATTLE, "ENGLAND")], "a", 1)
    assert "\n\nEngland: Move Submitted.\nEngland: Army London HOLD.\n" in report
    assert "\n\nFrance: Move Required.\nFrance: Army Belgium, No Order Processed.\n" in report


def test_the_start_of_chaos_has_no_units():
    report = reports.starting_position(Position.start(load_variant("chaos")))
    assert report.startswith("Starting position for Winter of 1900.\n\nThere are no units on the board.\n")
