"""One folder for each paper: its protocol, published figures and claims."""
