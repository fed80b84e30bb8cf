import socket

import pytest

from judgebot.config import Config, overridden
from judgebot.daemon.checks import check_files, checks_for
from judgebot.daemon.errors import SetupError


def test_mistyped_weights_are_found_before_any_bot_needs_them(tmp_path, monkeypatch):
    monkeypatch.setenv("JUDGEBOT_WEIGHTS", str(tmp_path / "typo"))
    with pytest.raises(SetupError, match=r"JUDGEBOT_WEIGHTS.*typo"):
        check_files(Config(data=tmp_path))


def test_the_monitoring_port_is_tried_too(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        web = {"web.listen": "127.0.0.1:0", "web.private": f"127.0.0.1:{taken.getsockname()[1]}"}
        with pytest.raises(SetupError, match=r"change web\.private"):
            checks_for(overridden(Config(data=tmp_path), web))["monitoring"]()
