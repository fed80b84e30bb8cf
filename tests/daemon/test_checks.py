import pytest

from judgebot.config import Config
from judgebot.daemon.checks import check_files
from judgebot.daemon.errors import SetupError


def test_mistyped_weights_are_found_before_any_bot_needs_them(tmp_path, monkeypatch):
    monkeypatch.setenv("JUDGEBOT_WEIGHTS", str(tmp_path / "typo"))
    with pytest.raises(SetupError, match=r"JUDGEBOT_WEIGHTS.*typo"):
        check_files(Config(data=tmp_path))
