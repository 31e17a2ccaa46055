"""Tags and filters for the parts that pages share."""

from datetime import datetime
from functools import cache
from pathlib import Path

from django import template
from django.conf import settings
from django.contrib.staticfiles import finders
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import mark_safe

from engine.registry import title_of
from ladder.core import addresses, times

register = template.Library()

UNITS = ((24 * 3600, "d"), (3600, "h"), (60, "min"))
RECENT_DAYS = 30


@register.simple_tag(takes_context=True)
def nav_link(
    context: template.Context, label: str, route: str, *arguments: int | str, exact: bool = False
) -> str:
    """A link that is marked while the reader is at its address or, unless exact, below it."""
    url, path = reverse(route, args=arguments), getattr(context.get("request"), "path", "")
    if path == url or (path.startswith(url) and not exact):
        return format_html('<a href="{}" aria-current="page">{}</a>', url, label)
    return format_html('<a href="{}">{}</a>', url, label)


@register.simple_tag(takes_context=True)
def sign_in_url(context: template.Context) -> str:
    """The sign-in page, which then returns to this one."""
    request = context["request"]
    if request.path == reverse("home") or request.path.startswith(reverse("account")):
        return reverse(settings.LOGIN_URL)
    return reverse(settings.LOGIN_URL, query={"next": request.get_full_path()})


@register.filter
def game_title(name: str) -> str:
    return title_of(name)


@register.simple_tag
def bot_name(owner: str, name: str, number: int | None = None, url: str | None = None) -> str:
    """A bot as every page names it, `owner/name v3`, since many owners choose the same name."""
    words = format_html('<span class="by">{}/</span><wbr><bdi>{}</bdi>', owner, name)
    if url:
        whole = format_html('<a class="name" href="{}">{}</a>', url, words)
    else:
        whole = format_html('<span class="name">{}</span>', words)
    if not number:
        return whole
    return format_html('{}&nbsp;<span class="muted small">v{}</span>', whole, number)


@register.filter
def when(moment: datetime) -> str:
    stamp = moment.isoformat(timespec="seconds")
    return format_html('<time datetime="{}">{}</time>', stamp, times.in_words(moment))


@register.filter
def day(moment: datetime) -> str:
    stamp = moment.isoformat(timespec="seconds")
    return format_html('<time datetime="{}">{}</time>', stamp, times.day_in_words(moment))


@register.filter
def ago(moment: datetime) -> str:
    age = timezone.now() - moment
    seconds = int(age.total_seconds())
    spans = (f"{seconds // size} {unit} ago" for size, unit in UNITS if seconds >= size)
    words = next(spans, "just now") if age.days < RECENT_DAYS else times.day_in_words(moment)
    return format_html(
        '<time datetime="{}" title="{}">{}</time>',
        moment.isoformat(timespec="seconds"),
        times.in_words(moment),
        words,
    )


@register.simple_tag(takes_context=True)
def site_address(context: template.Context) -> str:
    return addresses.site_address(context["request"])


@register.simple_tag
def refreshing(element: str, seconds: int | None, when: object = True) -> str:
    """The attributes of an element that keeps itself up to date from the page's own address."""
    if not (seconds and when):
        return format_html('id="{}"', element)
    return format_html(
        'id="{0}" hx-get="" hx-trigger="every {1}s" hx-select="#{0}" hx-swap="outerHTML"',
        element,
        seconds,
    )


@register.simple_tag
@cache
def logo() -> str:
    """Inside the page, so that it takes the theme's colours."""
    return mark_safe(Path(str(finders.find("images/logo.svg"))).read_text("utf-8"))
