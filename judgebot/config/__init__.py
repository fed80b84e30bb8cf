"""The operator's settings: what there are, and how the TOML file is read."""

from judgebot.config.reading import ConfigError, default_data, load_config, overridden
from judgebot.config.settings import CONFIG_NAME, Config, Endpoint
from judgebot.mail.files import expanded

__all__ = [
    "CONFIG_NAME",
    "Config",
    "ConfigError",
    "Endpoint",
    "default_data",
    "expanded",
    "load_config",
    "overridden",
]
