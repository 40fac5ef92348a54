"""What an answer means, by a pretrained sentence encoder."""

from ..documents import Documents
from ..encoders.embeddings import embed, model_name, model_version
from ..matrix import Block


class Embeddings:
    """A sentence encoder's vector: embeddings:NAME or embeddings:FOLDER. Needs an extra."""

    def __init__(self, name: str, /) -> None:
        self._name = name

    def version(self, language: str) -> str:
        model = model_name(self._name, language)
        return f"{model} {model_version(model)}"

    def extract(self, documents: Documents) -> Block:
        vectors = embed(documents.texts, model_name(self._name, documents.language))
        return Block("embeddings", list(map(str, range(vectors.shape[1]))), vectors)
