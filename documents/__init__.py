import compatibility  # noqa: F401
