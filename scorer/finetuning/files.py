"""A pretrained model's files: its settings, its tokenizer, and its weights as safetensors."""

from dataclasses import dataclass, field
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from ...features.encoders.model_files import content_hash
from ...support.errors import ShortscoreError
from ...support.notes import status

FILES = CONFIG, TOKENIZER, WEIGHTS = ("config.json", "tokenizer.json", "model.safetensors")


@dataclass(frozen=True)
class Pretrained:
    """The contents of `FILES`."""

    config: bytes
    tokenizer: bytes = field(repr=False)
    weights: bytes = field(repr=False)

    @classmethod
    def read(cls, folder: Path) -> "Pretrained":
        return cls(*((folder / file).read_bytes() for file in FILES))


def require_extra(subject: str = "Fine-tuning") -> None:
    if not (find_spec("torch") and find_spec("transformers")):
        raise ShortscoreError(
            f'{subject} needs an extra. In the checkout, run: pip install ".[finetune]"'
        )


def model_folder(name: str) -> Path:
    """A folder, or a model on the hub, which is downloaded once."""
    require_extra()
    folder = Path(name).expanduser()
    if not folder.is_dir():
        return _from_hub(name)
    if missing := [file for file in FILES if not (folder / file).is_file()]:
        raise ShortscoreError(
            f"{folder} has no {missing[0]}. A model to fine-tune needs {', '.join(FILES)}. "
            "Weights in other formats are not read, since a pickle can run code."
        )
    return folder


def file_hashes(name: str) -> list[str]:
    return [content_hash(model_folder(name) / file) for file in FILES]


@cache
def _from_hub(name: str) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        for file in FILES:
            if not isinstance(found := try_to_load_from_cache(name, file), str):
                status(f"Downloading {file} of {name}, once...")
                found = hf_hub_download(name, file)
    except Exception as error:  # the hub's client has errors of many families
        cause = str(error).split("\n")[0]
        raise ShortscoreError(
            f"'{name}' is no folder, and its {file} could not be had from Hugging Face ({cause}). "
            "Check the name, the network and the room in the cache, or name a folder that holds "
            "the model."
        ) from error
    return Path(str(found)).parent
