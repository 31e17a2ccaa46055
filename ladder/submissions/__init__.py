"""A bot as its author and its readers meet it: upload, check, pages, actions and API."""
