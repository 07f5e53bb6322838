"""The table of moved names: where to find what an earlier release kept somewhere else.

Give the place where a thing is today, so that no entry leads to another. An old package that is
gone needs no entry of its own.
"""

# Old module: new module. An entry for a package covers the modules that kept their names in it.
MODULES: dict[str, str] = {
    "reviews.pipeline.citations": "reviews.pipeline.text.citations",
    "reviews.pipeline.extraction.passages": "reviews.pipeline.text.passages",
    "reviews.pipeline.parsing.dates": "reviews.pipeline.values.dates",
    "reviews.pipeline.parsing.declarations": "reviews.pipeline.values.declarations",
    "reviews.pipeline.parsing.mentions": "reviews.pipeline.values.mentions",
    "reviews.pipeline.parsing.numbers": "reviews.pipeline.values.numbers",
    "reviews.pipeline.parsing.parties": "reviews.pipeline.values.parties",
    "reviews.pipeline.parsing.patterns": "reviews.pipeline.text.patterns",
    "reviews.pipeline.parsing.project_ids": "reviews.pipeline.packs.carbon.project_ids",
    "reviews.pipeline.parsing.quantities": "reviews.pipeline.values.quantities",
    "reviews.pipeline.parsing.titles": "reviews.pipeline.packs.land_registry_uk.titles",
    "reviews.pipeline.parsing.typed": "reviews.pipeline.values.typed",
    "reviews.pipeline.project_details": "reviews.pipeline.packs.carbon.project_details",
    "reviews.pipeline.years": "reviews.pipeline.values.years",
    "reviews.pipeline.engines.local.hub": "reviews.pipeline.models.hub",
    "documents.reading.formats.word.package": "documents.reading.formats.package",
    "documents.reading.formats.word.pictures": "documents.reading.formats.pictures",
    "config.settings.claude": "config.settings.language_models",
    "reviews.pipeline.engines.claude": "reviews.pipeline.engines.llm",
    "reviews.pipeline.engines.claude.client": "reviews.pipeline.engines.llm.anthropic",
    "reviews.pipeline.engines.claude.parts": "reviews.pipeline.engines.llm.excerpts",
    "reviews.selectors.harvest": "reviews.selectors.run_results",
    "reviews.services.delivery": "reviews.runner.delivery",
    "reviews.services.phases": "reviews.runner.phases",
    "reviews.services.pool": "reviews.runner.inline_runner",
    "reviews.services.steps": "reviews.runner.steps",
    "reviews.services.sweeper": "reviews.runner.sweeper",
}

# "old.module.name": "new.module:name". The old module may still exist, have moved, or be gone.
NAMES: dict[str, str] = {
    "checklists.spec.inference.limit_in": "reviews.pipeline.implied_rules:limit_in",
    "documents.reading.formats.word.runs.DELETED": "documents.reading.formats.runs:DELETED",
    "reviews.api.files.download_report": "reviews.api.reports:download_report",
    "reviews.pipeline.engines.claude.client.Attempt": (
        "reviews.pipeline.engines.llm.transport:Attempt"
    ),
    "reviews.pipeline.engines.claude.client.CONNECT_SECONDS": (
        "reviews.pipeline.engines.llm.transport:CONNECT_SECONDS"
    ),
    "reviews.pipeline.engines.claude.client.LONGEST_CALL_SECONDS": (
        "reviews.pipeline.engines.llm.transport:LONGEST_CALL_SECONDS"
    ),
    "reviews.pipeline.engines.claude.client.MAX_OUTPUT_TOKENS": (
        "reviews.pipeline.engines.llm.options:MAX_OUTPUT_TOKENS"
    ),
    "reviews.pipeline.engines.claude.engine.ClaudeEngine": (
        "reviews.pipeline.engines.llm.engine:ModelEngine"
    ),
    "reviews.pipeline.engines.claude.failures.explain": (
        "reviews.pipeline.engines.llm.anthropic:explain"
    ),
    "reviews.pipeline.engines.claude.options.ClaudeOptions": (
        "reviews.pipeline.engines.llm.options:ModelOptions"
    ),
    "reviews.pipeline.engines.claude.parts.Part": "reviews.pipeline.engines.llm.excerpts:Excerpt",
    "reviews.pipeline.engines.claude.parts.PART_IMAGES": (
        "reviews.pipeline.engines.llm.excerpts:EXCERPT_IMAGES"
    ),
    "reviews.pipeline.engines.claude.prompts.PART_TOKENS": (
        "reviews.pipeline.engines.llm.budget:EXCERPT_TOKENS"
    ),
    "reviews.pipeline.engines.claude.prompts.QUESTIONS_PER_CALL": (
        "reviews.pipeline.engines.llm.budget:QUESTIONS_PER_CALL"
    ),
    "reviews.pipeline.engines.claude.prompts.batches": (
        "reviews.pipeline.engines.llm.budget:batches"
    ),
    "reviews.pipeline.extraction.figures.find_figures": (
        "reviews.pipeline.extraction.loose_passages:find_figures"
    ),
    "reviews.pipeline.extraction.owners.find_tenure": (
        "reviews.pipeline.extraction.loose_passages:find_tenure"
    ),
    "reviews.selectors.engines.ClaudeOffer": "reviews.selectors.engines:ModelOffer",
    "reviews.selectors.engines.claude_offer": "reviews.selectors.engines:model_offer",
    "reviews.selectors.engines.claude_options": "reviews.selectors.engines:model_options",
    "reviews.selectors.engines.claude_refusal": "reviews.selectors.engines:model_refusal",
    "reviews.views.requests.respond": "reviews.views.responses:respond",
    "reviews.views.requests.respond_with_file": "reviews.views.responses:respond_with_file",
}
