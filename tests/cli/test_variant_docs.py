import re
from pathlib import Path

from adjudicator import load_variant, variant_names

PAGE = (Path(__file__).parents[2] / "docs" / "variants.md").read_text()


def test_the_table_has_each_variants_figures():
    for board in map(load_variant, variant_names()):
        figures = (len(board.powers), len(board.centres), board.centres_to_win, board.first_phase)
        assert f"| `{board.name}` | {' | '.join(map(str, figures))} |" in PAGE


def test_the_example_loads(tmp_path):
    (tmp_path / "duel.toml").write_text(re.search(r"```toml\n(.*?)```", PAGE, re.S)[1])
    assert list(load_variant("duel", [tmp_path]).powers) == ["AUSTRIA", "FRANCE"]
