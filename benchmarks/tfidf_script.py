"""The peer of `score`: python tfidf_script.py ANSWERS.csv SCORED.csv, with scikit-learn alone."""

import csv
import sys
from collections import defaultdict
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline

with Path(sys.argv[1]).open(encoding="utf-8", newline="") as file:
    rows = list(csv.DictReader(file))

questions = defaultdict(list)
for row in rows:
    questions[row["question"]].append(row)

for answers in questions.values():
    graded = [row for row in answers if row["score"]]
    ungraded = [row for row in answers if not row["score"]]
    scores = [int(row["score"]) for row in graded]
    model = make_pipeline(TfidfVectorizer(analyzer="char", ngram_range=(3, 6)), Ridge())
    model.fit([row["text"] for row in graded], scores)
    predictions = model.predict([row["text"] for row in ungraded]).clip(min(scores), max(scores))
    for row, prediction in zip(ungraded, predictions, strict=True):
        row["predicted_score"] = round(prediction)

with Path(sys.argv[2]).open("w", encoding="utf-8", newline="") as file:
    writer = csv.DictWriter(file, ["question", "text", "score", "predicted_score"])
    writer.writeheader()
    writer.writerows(rows)
