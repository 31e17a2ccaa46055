"""Round robins, Swiss tournaments and knock-outs."""
