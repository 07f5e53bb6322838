"""How steps reach workers. The database holds the work; a broker only delivers it."""

from config.settings.environment import ASSAY_HOME, env

# Each is a name on the model hub or a folder. Set empty, the local engine does without it.
ASSAY_EMBEDDING_MODEL = env.str("ASSAY_EMBEDDING_MODEL", "Xenova/all-MiniLM-L6-v2")
ASSAY_ENTAILMENT_MODEL = env.str("ASSAY_ENTAILMENT_MODEL", "cross-encoder/nli-deberta-v3-xsmall")
ASSAY_OCR_ENGINE = env.str("ASSAY_OCR_ENGINE", "") or "auto"
# A worker renews its lease several times in this span. Once it lapses, the step is sent again.
ASSAY_LEASE_SECONDS = env.float("ASSAY_LEASE_SECONDS", 60)

REDIS_URL = env.str("REDIS_URL", "")
ASSAY_BROKER_FILE = ASSAY_HOME / "broker.sqlite3"

CELERY_BROKER_URL = REDIS_URL or f"sqla+sqlite:///{ASSAY_BROKER_FILE}"
CELERY_BROKER_TRANSPORT_OPTIONS = {"socket_connect_timeout": 2} if REDIS_URL else {}
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_DEFAULT_QUEUE = "short"
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
# On Redis a worker takes one step at a time, so none waits behind another's long scan.
# The SQLite transport is polled, and is many times quicker with no limit.
CELERY_WORKER_PREFETCH_MULTIPLIER = 1 if REDIS_URL else 0
