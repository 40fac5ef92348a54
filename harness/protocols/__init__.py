"""What the runner is given to do: learning curves, review in rounds, and gamed answers."""
