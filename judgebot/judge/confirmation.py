"""The end of every reply: the orders now on file, and the deadline."""

from judgebot.judge.game import Sheet, Status
from judgebot.judge.gate import Viewer
from judgebot.judge.table import Table
from judgebot.judge.view import GameView
from judgebot.judge.wording import Part, Text
from judgebot.views import reports


def confirmation(table: Table, viewer: Viewer) -> list[Part]:
    view = table.view(viewer)
    if view.status is Status.FORMING:
        return [Text("joining.still_forming", game=view.name, needed=view.vacancies)]
    if view.status in (Status.TERMINATED, Status.FINISHED):
        return [Text("reply.ended", game=view.name, finished=view.status is Status.FINISHED)]
    parts: list[Part] = []
    if viewer.master:
        statuses = {power: _status(sheet) for power, sheet in view.sheets.items() if _in_play(view, power)}
        parts.append(
            reports.master_confirmation(view.position, statuses, view.orders(), view.name, view.turn)
        )
    elif viewer.power:
        parts += _own_orders(table, view, viewer.power)
    if view.status is Status.PAUSED:
        return [*parts, Text("reply.paused", game=view.name)]
    return [*parts, Text("reply.times", deadline=view.deadline, grace=view.grace, now=table.office.now)]


def _own_orders(table: Table, view: GameView, power: str) -> list[Part]:
    sheet, own = view.sheets[power], view.board.powers[power]
    listing = reports.confirmation(view.position, power, view.orders(), view.name, view.turn)
    draw = sheet.draw and ("YES" if view.rules.dias else table.letters(sheet.draw))
    concede = sheet.concede and table.letters([sheet.concede])
    parts: list[Part] = [
        Text("orders.listing", listing=listing.rstrip("\n"), power=own.name, draw=draw, concede=concede)
    ]
    if future := table.game.seats[power].future:
        parts.append(Text("orders.stored", letter=own.letter, future=future))
    if sheet.error or sheet.wait or not sheet.complete:
        parts.append(Text("orders.warnings", sheet=sheet, deadline=view.deadline, now=table.office.now))
    return parts


def _in_play(view: GameView, power: str) -> bool:
    return bool(view.position.centres_of(power) or view.position.units_of(power))


def _status(sheet: Sheet) -> str:
    if not sheet.due:
        return "No Move Required"
    if sheet.error:
        return "Move Submitted, Error Flag"
    return "Move Submitted" if sheet.confirmed and sheet.complete else "Move Required"
