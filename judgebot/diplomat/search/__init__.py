"""Bots that search: `best-response` and `champion`. A plan is one order for each unit of a power."""
