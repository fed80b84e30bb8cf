"""Reads the mail of a Judge (njudge, DPjudge or judgebot) into positions and turns."""

from judgebot.protocol.reading.lines import UnreadableReport
from judgebot.protocol.reading.reader import read_report
from judgebot.protocol.reading.report import Report
from judgebot.protocol.reading.tracker import Tracker

__all__ = ["Report", "Tracker", "UnreadableReport", "read_report"]
