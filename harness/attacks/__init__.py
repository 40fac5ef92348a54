"""Made-up answers that deserve no credit, and what a backend makes of them."""
