"""Ways to choose which answers get graded."""
