"""A practitioner's job: plan, select, train, score and evaluate."""
