"""Whether our own receiving server vouched for a mail's From domain (RFC 8601)."""

import re

from judgebot.mail.addresses import domain_of
from judgebot.mail.headers import Headers, without_comments

_PROPERTY = re.compile(r"(?<!\S)([\w.]+)\s*=\s*(\S+)")


def is_vouched_for(headers: Headers, authserv_id: str) -> bool:
    authors = headers.addresses("from")
    if len(authors) != 1 or len(headers.all("from")) != 1:
        return False
    domain = domain_of(authors[0])
    results = _results(headers, authserv_id.lower())
    # Where the server gave a verdict on DMARC, that stands. Else a signature by the domain itself will do.
    if verdicts := [result for result in results if result.get("dmarc", "none") != "none"]:
        return all(v["dmarc"] == "pass" and v.get("header.from", domain) == domain for v in verdicts)
    signatures = (result for result in results if result.get("dkim") == "pass")
    return any(domain_of(s.get("header.d") or s.get("header.i", "")) == domain for s in signatures)


def _results(headers: Headers, authserv_id: str) -> list[dict[str, str]]:
    """The clauses of the topmost header in our server's name: any below may be the sender's own."""
    for value in headers.all("authentication-results"):
        server, *clauses = without_comments(value).lower().split(";")
        if server.split()[:1] == [authserv_id]:
            return [_properties(clause) for clause in clauses]
    return []


def _properties(clause: str) -> dict[str, str]:
    """`dkim=pass header.d=x`. Only the first word can name a method, whatever the others hold."""
    pairs = _PROPERTY.findall(clause)
    return dict(pairs[:1] + [(name, value) for name, value in pairs[1:] if "." in name])
