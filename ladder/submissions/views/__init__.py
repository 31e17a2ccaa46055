"""A bot's pages, what its owner does on them, and the upload form."""
