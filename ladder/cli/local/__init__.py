"""The commands that work on an author's own machine, with no site."""
