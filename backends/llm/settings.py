"""What follows `llm:` in a backend's name."""

from typing import Annotated

import msgspec

from ...support.errors import ShortscoreError

EXAMPLE = "llm:llama3:8b,max_requests=20000"

Positive = Annotated[int, msgspec.Meta(ge=1)]
Count = Annotated[int, msgspec.Meta(ge=0)]


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    model: str
    url: str = ""
    key_variable: Annotated[str, msgspec.Meta(pattern="^[A-Z_][A-Z0-9_]*$")] = ""
    max_requests: Count = 5000
    template: str = ""
    example_characters: Count = 8000
    max_tokens: Positive | None = None
    reasoning: bool = False
    concurrency: Annotated[int, msgspec.Meta(ge=1, le=256)] = 4
    timeout: Annotated[float, msgspec.Meta(gt=0, le=86_400)] = 120
    retries: Count = 6

    @property
    def parameters(self) -> dict[str, object]:
        """What every request holds besides its prompt."""
        if self.reasoning:  # OpenAI's reasoning models refuse `max_tokens` and any temperature
            return {"model": self.model, "max_completion_tokens": self.max_tokens or 4096}
        return {"model": self.model, "max_tokens": self.max_tokens or 32, "temperature": 0}


def read_settings(specification: str, url: str) -> Settings:
    """No message repeats a value, which might be a key typed in the wrong place."""
    model, *options = (part.strip() for part in specification.split(","))
    if not model or "=" in model:
        raise ShortscoreError(f"Name the model after llm:, and then any options, as in {EXAMPLE}.")
    given = {"url": url}
    for option in filter(None, options):
        name, equals, value = (part.strip() for part in option.partition("="))
        if name not in Settings.__struct_fields__[1:]:
            known = ", ".join(Settings.__struct_fields__[1:])
            unknown = f"no option '{name}'" if equals else "only options written as name=value"
            raise ShortscoreError(f"'llm' has {unknown}. Its options: {known}.")
        given[name] = value if equals else "true"
    try:
        return msgspec.convert({**given, "model": model}, Settings, strict=False)
    except msgspec.ValidationError as error:
        cause = str(error).replace("`$.", "`")
        raise ShortscoreError(
            f"An option of 'llm' is wrong: {cause}. Write as in {EXAMPLE}."
        ) from None
