"""Settings, routes and entry points."""

import compatibility  # noqa: F401
