"""The gamemaster. It is handed the time and a repository, and returns letters."""
