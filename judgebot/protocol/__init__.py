"""The Judge's language as typed values: commands, reports and records."""
