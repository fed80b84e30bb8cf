"""Bytes into text, when the charset's label may be missing, unknown or wrong."""

import codecs
import re
from contextlib import suppress

_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# Labels that Python lacks, or under which clients send a larger set.
_MEANT = {
    "iso-8859-8-i": "iso-8859-8",
    "iso-8859-9": "cp1254",
    "windows-874": "cp874",
    "windows-31j": "cp932",
    "shift_jis": "cp932",
    "sjis": "cp932",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "ks_c_5601-1987": "cp949",
    "euc-kr": "cp949",
}
# Old programs put these on anything. UTF-8 hardly fits by chance, and windows-1252 is tried after it.
_WESTERN = ("", "iso-8859-1", "latin1", "windows-1252")
# Python has these codecs but they are no charsets, and punycode takes quadratic time.
_NOT_A_CHARSET = re.compile(r"puny|idna|escape|undefined")
_SURROGATE = re.compile(r"[\ud800-\udfff]")


def to_text(data: bytes, label: str | None = None) -> str:
    """A byte order mark wins, then the label if it fits, then UTF-8, then windows-1252."""
    for mark, charset in _MARKS:
        if data.startswith(mark):
            with suppress(UnicodeError):
                return data.decode(charset)
    for charset in (_codec(label or "", data), "utf-8"):
        with suppress(LookupError, ValueError):
            return _SURROGATE.sub("\ufffd", data.decode(charset))
    return data.decode("cp1252", "replace")


def _codec(label: str, data: bytes) -> str:
    label = label.strip("\"' \t").lower().removeprefix("x-")
    if label in _WESTERN or _NOT_A_CHARSET.search(label):
        return "utf-8"
    if label == "utf-16":
        return "utf-16-be" if data.startswith(b"\0") else "utf-16-le"
    return _MEANT.get(label, label)
