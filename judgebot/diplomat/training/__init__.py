"""Teaches the champion from games: `judgebot train`."""
