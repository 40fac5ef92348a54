"""All that touches Java: the one JVM, and Weka's own classifiers."""
