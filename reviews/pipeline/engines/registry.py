"""The engines. A new one is a transport module in `llm`, and an entry here."""

from dataclasses import dataclass

LOCAL = "local"


@dataclass(frozen=True)
class Provider:
    """A kind of server through which the language-model engine can reach a model."""

    name: str  # As runs and evidence store it, so it never changes. Ten letters at most.
    label: str
    transport: str  # A module with the functions of `llm.transport.Transport`.
    vendor: str  # Begins the names of the two variables that the vendor's own tools read.
    needs_key: bool  # If so, its key switches it on. If not, its model's name does.
    # The defaults of its settings.
    base_url: str = ""
    model: str = ""
    context: int = 8192  # Tokens. A small guess, since some servers cut a long prompt in silence.
    timeout: int = 300  # A server without a GPU reads the whole prompt before it answers.
    concurrency: int = 1
    sees_images: bool = False

    @property
    def key_variable(self) -> str:
        return f"{self.vendor}_API_KEY"

    @property
    def url_variable(self) -> str:
        return f"{self.vendor}_BASE_URL"

    @property
    def switch_variable(self) -> str:
        return self.key_variable if self.needs_key else self.variable("MODEL")

    def variable(self, setting: str) -> str:
        return f"ASSAY_{self.name.upper()}_{setting}"


# Of those that are set up, the first that a project allows is its default engine.
PROVIDERS = (
    Provider(
        name="claude",
        label="Claude",
        transport="reviews.pipeline.engines.llm.anthropic",
        vendor="ANTHROPIC",
        needs_key=True,
        base_url="https://api.anthropic.com",
        model="claude-sonnet-5-5",
        context=200_000,
        timeout=30,
        concurrency=4,
        sees_images=True,
    ),
    Provider(
        name="openai",
        label="OpenAI-compatible server",
        transport="reviews.pipeline.engines.llm.openai",
        vendor="OPENAI",
        needs_key=False,
    ),
)
MODEL_ENGINES = {provider.name: provider for provider in PROVIDERS}

# US dollars for a million input and output tokens. Other models' prices are shown as unknown.
LIST_PRICES = {"claude-sonnet-5-5": "2/10", "claude-opus-5-5": "4/20"}


def engine_choices() -> list[tuple[str, str]]:
    return [(LOCAL, "Local"), *((provider.name, provider.label) for provider in PROVIDERS)]


def engine_names() -> list[str]:
    return [name for name, _ in engine_choices()]
