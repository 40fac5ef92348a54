"""`--max-wrong` against the scores that a person really gave."""

import numpy as np

from shortscore.datasets.question import Question
from shortscore.grading.file_scores import score_question
from shortscore.scorer.flag_rule import IN_DOUBT, FlagRule
from shortscore.scorer.model import train_question
from shortscore.scorer.process.levels import likeliest


def test_long_answers_are_about_as_often_wrong_as_was_asked(corpus):
    shares = []
    for prompt in corpus("asap").prompts:
        answers = prompt.train[:150]
        grades = [float(a.score) if row < 30 else None for row, a in enumerate(answers)]
        question = Question(prompt.id, [a.id for a in answers], [a.text for a in answers], grades)
        scores = score_question(question, train_question(question), FlagRule(max_wrong=0.1))
        unread = [(s, a) for s, a in zip(scores, answers, strict=True) if not s.review_reason]
        expected = sum(1 - scored.confidence for scored, _ in unread)
        assert expected <= 15 + 1e-6
        if any(s.review_reason == IN_DOUBT and s.confidence > 0.5 for s in scores):
            assert expected > 14  # no answer is flagged without need
        shares.append(sum(scored.score != answer.score for scored, answer in unread) / 150)
    assert 0.05 <= np.mean(shares) <= 0.11


def test_few_grades_lower_the_confidence_of_the_likeliest_score():
    levels, confidence = likeliest(np.array([[0.2, 0.8], [1.0, 0.0]]), 8)
    assert levels.tolist() == [1, 0]
    assert np.allclose(confidence, [0.8 * 0.95, 0.9 * 0.95])  # 8 grades: at most 9 in 10
