"""The Django project. This module imports nothing, so local commands start without Django."""
