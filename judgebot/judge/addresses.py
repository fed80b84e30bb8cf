"""Mail addresses as players type them."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase

HIDDEN = "someone@somewhere"
"""Stands for an address that the reader may not see. Other programs know this spelling."""

_ADDRESS = re.compile(r"(?<![\w.!#$%&'*+/=?^`{|}~-])[\w.!#$%&'*+/=?^`{|}~-]{1,64}@\w[\w-]*(?:\.[\w-]+)*")
_LONGEST = 254


def is_address(text: str) -> bool:
    return len(text) <= _LONGEST and _ADDRESS.fullmatch(text) is not None


def same_address(one: str, other: str) -> bool:
    return one.lower() == other.lower()


def matches(address: str, patterns: Iterable[str]) -> bool:
    """A pattern is an address, in which `*` stands for anything."""
    return any(fnmatchcase(address.lower(), pattern.lower()) for pattern in patterns)


def distinct(addresses: Iterable[str]) -> list[str]:
    first: dict[str, str] = {}
    for address in addresses:
        first.setdefault(address.lower(), address)
    return list(first.values())


def mask_addresses(text: str) -> str:
    return _ADDRESS.sub(HIDDEN, text)
