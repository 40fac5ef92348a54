"""The end of the job: frozen scores, what changed since, totals, and appeals."""
