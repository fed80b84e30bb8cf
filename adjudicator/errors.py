"""Why an order or a variant was refused. The messages are written for players and operators."""


class OrderError(ValueError):
    """An order that was not accepted."""


class UnreadableOrder(OrderError):
    """The text is not an order, or names no known place."""


class AmbiguousOrder(OrderError):
    """The text could mean more than one order."""


class IllegalOrder(OrderError):
    """The order is clear, but could not succeed on this board whatever others ordered."""


class VariantError(ValueError):
    """There is no such variant, or its file has a fault."""


def listed(words: list[str], conjunction: str = "or") -> str:
    """`a, b or c`."""
    return f" {conjunction} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}."
