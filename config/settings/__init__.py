"""Settings, all from the environment. docs/operators.md lists the variables."""

from config.settings.apps import *  # noqa: F403
from config.settings.backends import *  # noqa: F403
from config.settings.environment import *  # noqa: F403
from config.settings.language_models import *  # noqa: F403
from config.settings.logs import *  # noqa: F403
from config.settings.office import *  # noqa: F403
from config.settings.security import *  # noqa: F403
from config.settings.work import *  # noqa: F403
