"""Filters for django-filter whose values are read, refused and described like any other input."""

from typing import Any

import django_filters
from django import forms
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers


class _FormField(forms.Field):
    def __init__(self, reader: serializers.Field[Any, Any, Any, Any], **options: Any) -> None:
        super().__init__(**options)
        self.reader = reader

    def to_python(self, value: str | None) -> Any:
        try:
            return None if value is None else self.reader.run_validation(value)
        except serializers.ValidationError as error:
            raise forms.ValidationError(list(error.detail)) from error


class Filter(django_filters.Filter):  # type: ignore[misc]
    """Takes a serializer's field, and then the options of any filter."""

    field_class = _FormField

    def __init__(self, reader: serializers.Field[Any, Any, Any, Any], **options: Any) -> None:
        super().__init__(reader=reader, help_text=reader.help_text, **options)
        extend_schema_field(reader)(self)
