"""The REST API: a thin layer over the same services as the pages."""
