"""A class being graded now: what to read next, while each question's model keeps up."""
