"""How steps reach workers. The database holds the work; a broker only delivers it."""

import ssl

from django.core.exceptions import ImproperlyConfigured

from config.settings.environment import ASSAY_HOME, env


def _seconds(name: str, *, default: str) -> int:
    given = env.str(name, "").strip() or default
    if not given.isdecimal() or int(given) < 1:
        raise ImproperlyConfigured(f"{name} must be a whole number, 1 or more; it is {given!r}.")
    return int(given)


# Each is a name on the model hub or a folder. Set empty, the local engine does without it.
ASSAY_EMBEDDING_MODEL = env.str(
    "ASSAY_EMBEDDING_MODEL", "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
)
ASSAY_ENTAILMENT_MODEL = env.str(
    "ASSAY_ENTAILMENT_MODEL", "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"
)
ASSAY_OCR_ENGINE = env.str("ASSAY_OCR_ENGINE", "") or "auto"
# A worker renews its lease several times in this span. Once it lapses, the step is sent again.
ASSAY_LEASE_SECONDS = _seconds("ASSAY_LEASE_SECONDS", default="60")

REDIS_URL = env.str("REDIS_URL", "")
if REDIS_URL and not REDIS_URL.startswith(("redis://", "rediss://")):
    raise ImproperlyConfigured("REDIS_URL must begin with redis:// or rediss://, or be unset.")
ASSAY_BROKER_FILE = ASSAY_HOME / "broker.sqlite3"

CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_DB_REUSE_MAX = 10_000  # Unset, a worker connects anew for each step, which doubles its time.
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_DEFAULT_QUEUE = "short"
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False

CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, object]
if REDIS_URL:
    CELERY_BROKER_URL = REDIS_URL
    if REDIS_URL.startswith("rediss://"):  # Unless told, Celery takes any certificate.
        CELERY_BROKER_USE_SSL = {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True}
    # A click must not hang while Redis is away: the sweeper sends what could not be sent.
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "socket_connect_timeout": 2,
        "socket_timeout": 10,
        "max_retries": 0,
    }
    # No task is acknowledged late, so this cancels none. Unset, Celery warns at every outage.
    CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = True
    CELERY_WORKER_DISABLE_PREFETCH = True  # No step waits in a busy worker while another is idle.
    CELERY_WORKER_MAX_MEMORY_PER_CHILD = 900_000  # Kilobytes. It is then replaced between steps.
    CELERY_WORKER_PROC_ALIVE_TIMEOUT = 60  # On a busy machine a new process is slow to report.
else:
    CELERY_BROKER_URL = f"sqla+sqlite:///{ASSAY_BROKER_FILE}"
    CELERY_BROKER_TRANSPORT_OPTIONS = {"connect_args": {"timeout": 60}}
    CELERY_WORKER_PREFETCH_MULTIPLIER = 0  # This transport is many times quicker with no limit.
