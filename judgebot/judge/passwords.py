"""Game passwords. They come with every mail, so the hash is fast, and its key is kept out of the database."""

import hmac
import re
import secrets
from collections.abc import Iterable

_SCHEME = "hmac-sha256"
_SHORT = 6


def hash_password(password: str, key: bytes) -> str:
    salt = secrets.token_hex(8)
    return f"{_SCHEME}${salt}${_digest(password, salt, key)}"


def password_fits(password: str, stored: str, key: bytes) -> bool:
    scheme, salt, digest = stored.split("$")
    return scheme == _SCHEME and hmac.compare_digest(digest, _digest(password, salt, key))


def is_acceptable(password: str) -> bool:
    """Angle brackets mark the placeholder in our own examples, which must never work."""
    return re.fullmatch(r"[^\s<>]{1,128}", password) is not None and password.isprintable()


def new_password() -> str:
    return secrets.token_hex(6)


def redact(text: str, passwords: Iterable[str]) -> str:
    """A short password counts only as a whole word, since it is bound to be a part of others."""
    for password in sorted(passwords, key=len, reverse=True):
        pattern = re.escape(password)
        if len(password) < _SHORT:
            pattern = rf"(?<![^\W_]){pattern}(?![^\W_])"
        text = re.sub(pattern, "****", text, flags=re.IGNORECASE)
    return text


def _digest(password: str, salt: str, key: bytes) -> str:
    return hmac.new(key, f"{salt}:{password}".encode(errors="replace"), "sha256").hexdigest()
