from pathlib import Path

import numpy as np

import shortscore as ss


class Nearest:
    """Each answer gets the score of the graded answer that shares most features with it."""

    def prepare(self, matrix: ss.FeatureMatrix, levels: int, seed: int) -> "Nearest":
        self.matrix = matrix
        return self

    def fit_predict(self, rows: np.ndarray, labels: np.ndarray) -> ss.Prediction:
        train, test = self.matrix.tables(rows)
        return ss.Prediction(labels[(test @ train.T).argmax(axis=1)])


class Digits:
    """How many digits an answer has."""

    def extract(self, documents: ss.Documents) -> ss.Block:
        counts = [[sum(map(str.isdigit, text))] for text in documents.texts]
        return ss.Block("digits", ["count"], np.array(counts, dtype=float))


class First:
    """Grade the answers in the order in which they came."""

    def choose(self, pool: ss.Pool, draw: ss.Draw, grader: ss.Grader) -> ss.Sample:
        rows = np.arange(draw.size)
        return ss.Sample(rows, grader.grade(rows), cost=draw.size)


class Sums:
    """Made-up answers to 7 + 5."""

    def load(self, data_dir: Path | None) -> ss.Corpus:
        answers = [ss.Answer(str(n), f"it is {9 + n % 4}", int(n % 4 == 3)) for n in range(40)]
        return ss.Corpus("sums", [ss.Prompt("7+5", answers[:28], answers[28:], ["wrong", "right"])])
