from django import template
from django.utils.safestring import SafeString
from markdown_it import MarkdownIt

from ladder.accounts import may
from ladder.assignments import uploads
from ladder.assignments.models import Assignment

register = template.Library()

_markdown = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")


@register.filter
def markdown(text: str) -> SafeString:
    return SafeString(_markdown.render(text))


@register.filter
def has_assignments(user: may.Anyone) -> bool:
    return user.is_authenticated and Assignment.objects.exists()


@register.inclusion_tag("assignments/notice.html", takes_context=True)
def hand_in_notice(context: template.Context, game: str | None = None) -> dict[str, object]:
    """Tells a student, before they send code, that staff will be able to read it."""
    return {"taken": uploads.taken_by(context["request"].user, game)}
