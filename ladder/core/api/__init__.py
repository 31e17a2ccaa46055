"""The conventions that every route of the REST API follows."""
