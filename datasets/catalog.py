"""The corpora that can be asked for by name."""

from pathlib import Path
from typing import Protocol

from shortscore.datasets.corpus import Corpus
from shortscore.support.registry import Registry


class CorpusLoader(Protocol):
    def load(self, data_dir: Path | None) -> Corpus:
        """Read the corpus. `data_dir` is the folder that the user named, if any."""


CORPORA: Registry[CorpusLoader] = Registry(
    "corpus",
    "shortscore.corpora",
    {
        "asap": "shortscore.datasets.asap:Asap",
        "powergrading": "shortscore.datasets.powergrading:Powergrading",
        "beetle": "shortscore.datasets.semeval:Beetle",
        "scientsbank": "shortscore.datasets.semeval:SciEntsBank",
        "asap-de": "shortscore.datasets.asap_de:AsapDe",
        "sample": "shortscore.datasets.sample:BundledSample",
    },
)
