"""Fills totals into the gradebook that was downloaded from Canvas, Moodle or Blackboard."""
