"""Targets for atheris. Each module has `seeds()`, and `run(data)`, which raises only on a fault."""
