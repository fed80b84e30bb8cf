"""Mail addresses and host names: checking them, and telling ours from other people's."""

import ipaddress
import re

_ATOM = r"[^\s\x00-\x1f\x7f-\x9f\ud800-\udfff\"(),:;<>@\[\\\]]+"
_ADDRESS = re.compile(rf"{_ATOM}@(?:[\w-]+(?:\.[\w-]+)*|\[[0-9A-Za-z:.]+\])")
_LONGEST = 254  # RFC 5321, section 4.5.3.1.3


def is_address(text: str) -> bool:
    """Whether this is one bare address, safe to put in a header or an SMTP command."""
    return len(text) <= _LONGEST and "=?" not in text and _ADDRESS.fullmatch(text) is not None


def domain_of(address: str) -> str:
    return address.rpartition("@")[2].lower()


def tag_of(address: str, mailbox: str) -> str | None:
    """`Judge+K7@example.org` is `judge@example.org` with the tag `k7`. None for another mailbox."""
    local, _, domain = address.lower().rpartition("@")
    name = f"{mailbox.rpartition('@')[0]}+"
    same = is_address(address) and domain == domain_of(mailbox) and f"{local}+".startswith(name)
    return local[len(name) :] if same else None


def with_tag(address: str, tag: str) -> str:
    local, _, domain = address.rpartition("@")
    return f"{local}+{tag}@{domain}" if tag else address


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.removeprefix("::ffff:")).is_loopback
    except ValueError:
        return host.lower() == "localhost"
