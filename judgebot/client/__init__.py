"""Computer players that hold seats on other Judges. See docs/client.md."""

from judgebot.client.client import Client
from judgebot.client.settings import ClientSettings

__all__ = ["Client", "ClientSettings"]
