"""Tries each thing that Assay depends on, and says what to do about any that fails."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import Error as DatabaseError
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from PIL import Image, ImageDraw, ImageFont

from config import office_checks
from config.celery import app
from config.checks import Check, Health
from documents.reading import reader
from documents.reading.model import ReadOptions, UnreadableFile
from documents.reading.ocr.choice import engine_named
from documents.reading.ocr.tesseract import missing_languages
from documents.storage import try_out
from reviews.models import Heartbeat
from reviews.pipeline.engines.base import EngineStopped
from reviews.pipeline.engines.llm.failures import CallFailed, UnknownModel
from reviews.pipeline.engines.llm.options import ModelOptions
from reviews.pipeline.engines.llm.transport import ModelStatus, transport_for
from reviews.pipeline.engines.registry import MODEL_ENGINES, PROVIDERS
from reviews.selectors.engines import model_options
from reviews.selectors.runs import worker_is_alive

TEST_LINE = "The north field covers 47 hectares"


def examine() -> Iterator[Check]:
    yield from _language_models()
    for check in (_ocr, _database, _files, _broker, _worker):
        yield check()
    yield from office_checks.examine()


def _language_models() -> list[Check]:
    set_up = [options for options in map(model_options, MODEL_ENGINES) if options.is_set_up]
    switches = " or ".join(provider.switch_variable for provider in PROVIDERS)
    return [check for options in set_up for check in _language_model(options)] or [
        Check("key", Health.NOTE, f"The local engine is used. For a model, set {switches}."),
        Check("model", Health.NOTE, "No language model was tried, as none is set up."),
    ]


def _language_model(options: ModelOptions) -> list[Check]:
    untried = Check("model", Health.NOTE, f"{options.model} could not be tried.")
    if options.fault:
        return [Check("key", Health.FAILED, options.fault), untried]
    try:
        status = transport_for(options).model_status(options)
    except UnknownModel as error:
        unconfirmed = Check("key", Health.NOTE, f"{options.host} did not refuse it.")
        return [unconfirmed, Check("model", Health.FAILED, str(error))]
    except (EngineStopped, CallFailed) as error:
        return [Check("key", Health.FAILED, str(error)), untried]
    return [Check("key", Health.OK, f"{options.host} accepts it."), _model(status, options)]


def _model(status: ModelStatus, options: ModelOptions) -> Check:
    name, variable = options.model, options.provider.variable
    if problem := status.fault or status.warning:
        health = Health.FAILED if status.fault else Health.NOTE
        return Check("model", health, f"{name} {problem}. Set {variable('MODEL')} to another.")
    if options.price is None:
        return Check("model", Health.NOTE, f"{name} has no known price. Set {variable('PRICES')}.")
    return Check("model", Health.OK, f"{name} is available.")


def _ocr() -> Check:
    image = Image.new("L", (1240, 400), "white")
    ImageDraw.Draw(image).text((100, 150), TEST_LINE, font=ImageFont.load_default(48))
    try:
        name = engine_named(settings.ASSAY_OCR_ENGINE).name
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "line.png")
            image.save(path)
            options = ReadOptions(ocr_engine=settings.ASSAY_OCR_ENGINE, workers=1)
            [page] = reader.read_file(path, options=options).pages
    except UnreadableFile as error:
        return Check("ocr", Health.FAILED, f"{error} See ASSAY_OCR_ENGINE.")
    if missing := missing_languages():
        return Check("ocr", Health.FAILED, missing)
    if page.text.split() != TEST_LINE.split():
        why = " ".join(page.reasons)
        return Check("ocr", Health.FAILED, f"{name} misread a test line as {page.text!r}. {why}")
    return Check("ocr", Health.OK, f"{name} read a test line.")


def _database() -> Check:
    try:
        executor = MigrationExecutor(connection)
        behind = executor.migration_plan(executor.loader.graph.leaf_nodes())
    except DatabaseError as error:
        cause = " ".join(str(error).split())
        return Check("database", Health.FAILED, f"It cannot be opened; see DATABASE_URL. {cause}")
    name = connection.display_name
    if behind:
        return Check("database", Health.NOTE, f"{name} answers. The next command migrates it.")
    return Check("database", Health.OK, f"{name} answers, and is up to date.")


def _files() -> Check:
    try:
        try_out(default_storage)
    except OSError as error:
        where = "ASSAY_FILES or ASSAY_S3_BUCKET"
        return Check("files", Health.FAILED, f"No file can be stored: {error}. See {where}.")
    return Check("files", Health.OK, "A file was stored and read back.")


def _broker() -> Check:
    name = "Redis" if settings.REDIS_URL else "The broker's file"
    try:
        with app.connection_for_write(settings.CELERY_BROKER_URL) as broker:
            broker.ensure_connection(max_retries=0)
            broker.default_channel.queue_declare(settings.CELERY_TASK_DEFAULT_QUEUE)
    except Exception as error:  # Each transport has errors of its own, which may quote a password.
        where = "REDIS_URL" if settings.REDIS_URL else "ASSAY_HOME"
        cause = type(error).__name__
        return Check("broker", Health.FAILED, f"{name} cannot be reached ({cause}); see {where}.")
    return Check("broker", Health.OK, f"{name} can be reached.")


def _worker() -> Check:
    try:
        alive = (
            Heartbeat._meta.db_table in connection.introspection.table_names() and worker_is_alive()
        )
    except DatabaseError:
        return Check("worker", Health.NOTE, "Workers cannot be seen without the database.")
    if alive:
        return Check("worker", Health.OK, "A worker is running.")
    if settings.REDIS_URL:
        return Check("worker", Health.FAILED, "None is running. Start `assay worker`.")
    return Check("worker", Health.NOTE, "None is running. `assay serve` starts one.")
