"""What an owner does with a version, and its code."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_POST

from ladder.accounts import may
from ladder.accounts.views import member
from ladder.core.errors import Refused
from ladder.core.forms import show_refusal
from ladder.core.highlighting import highlight
from ladder.core.queries import id_in
from ladder.roster import services
from ladder.roster.models import Bot, Version
from ladder.submissions.forms import RenameForm, StaffRenameForm

LARGEST_SHOWN = 200_000


@require_POST
@login_required
def activate(request: HttpRequest, pk: int) -> HttpResponse:
    version = _version(pk)
    services.activate(user=member(request), version=version)
    messages.success(request, f"{version} is now on the ladder.")
    return redirect(version.bot)


@require_POST
@login_required
def withdraw(request: HttpRequest, pk: int) -> HttpResponse:
    bot = get_object_or_404(Bot, pk=pk)
    try:
        services.withdraw(user=member(request), bot=bot, shown=id_in(request, "shown"))
        messages.success(request, f"{bot} is off the ladder. Activate a version to bring it back.")
    except Refused as refusal:
        if refusal.code == "forbidden":
            raise
        messages.error(request, refusal.message)
    return redirect(bot)


@login_required
def rename(request: HttpRequest, pk: int) -> HttpResponse:
    bot = get_object_or_404(Bot.objects.select_related("owner"), pk=pk)
    services.check_may_rename(member(request), bot)
    form_class = StaffRenameForm if may.administer(request.user) else RenameForm
    form = form_class(request.POST or None, initial={"name": bot.name})
    if form.is_valid():
        before = bot.name
        try:
            services.rename(user=member(request), bot=bot, **form.cleaned_data)
        except Refused as refusal:
            show_refusal(form, refusal)
        else:
            change = "still" if bot.name == before else "now"
            messages.success(request, f"{before} is {change} called {bot.name}.")
            return redirect(bot)
    return render(request, "submissions/rename.html", {"bot": bot, "form": form})


@require_POST
@login_required
def publish(request: HttpRequest, pk: int, published: bool) -> HttpResponse:
    version = _version(pk)
    services.publish(user=member(request), version=version, published=published)
    readers = "Anyone" if published else "Only you"
    messages.success(request, f"{readers} can now read the code of {version}.")
    return redirect(version)


@cache_control(private=True)
def code(request: HttpRequest, pk: int) -> HttpResponse:
    version = _version(pk)
    if not may.read_code(request.user, version.bot.owner_id, published=version.published):
        raise Refused(f"The owner of {version} has not published its code.", code="forbidden")
    return render(request, "submissions/code.html", code_listing(request, version))


def code_listing(request: HttpRequest, version: Version) -> dict[str, object]:
    """What code.html needs. The caller has checked that the reader may see it."""
    if (stored := version.code()) is None:
        raise Http404
    bundle = stored.bundle()
    name = request.GET.get("file", bundle.entry)
    if name not in bundle.files:
        raise Http404
    text = _as_text(bundle.files[name])
    return {
        "version": version,
        "files": [(each, len(content)) for each, content in sorted(bundle.files.items())],
        "name": name,
        "source": text and highlight(text, "python" if name.endswith(".py") else ""),
        "line_numbers": "\n".join(str(n + 1) for n in range(text.rstrip("\n").count("\n") + 1)),
    }


def _version(pk: int) -> Version:
    return get_object_or_404(Version.objects.select_related("bot__owner"), pk=pk)


def _as_text(content: bytes) -> str:
    """Empty if a page should not show it."""
    if len(content) > LARGEST_SHOWN or b"\0" in content:
        return ""
    return content.decode(errors="replace")
