"""The `judgebot` command."""
