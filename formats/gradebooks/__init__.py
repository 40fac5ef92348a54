"""Fills totals into the gradebook downloaded from Canvas, Moodle, Blackboard or Brightspace."""
