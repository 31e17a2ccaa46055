"""The pages on which staff set the site up, and choose who may join and read."""

from datetime import timedelta

from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required, permission_required
from django.db import transaction
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from ladder.accounts import access, setup
from ladder.accounts.forms import AccessForm, SetupForm
from ladder.accounts.models import USUAL_PLACES, Access, Invitation, User, in_two_weeks
from ladder.accounts.views import member
from ladder.core.addresses import is_local, site_address
from ladder.core.queries import paginate

A_MOMENT = timedelta(minutes=1)

staff_only = permission_required("accounts.change_access", raise_exception=True)


@never_cache
@require_http_methods(["GET", "POST"])
def set_up(request: HttpRequest, key: str) -> HttpResponse:
    setup.check_key(key)
    form = SetupForm(request.POST or None)
    if not form.is_valid():
        return render(request, "account/setup.html", {"form": form})
    user = form.save(commit=False)
    choices = {
        name: form.cleaned_data[name] for name in ("private", "signup", "places", "unwanted")
    }
    invitation = setup.claim(user, key=key, **choices)
    auth.login(request, user)
    messages.success(request, f"You are staff now. {access.current()}.")
    return redirect("invitation", invitation.pk) if invitation else redirect("access")


@login_required
@staff_only
@require_http_methods(["GET", "POST"])
def change_access(request: HttpRequest) -> HttpResponse:
    now = model_to_dict(access.of(request))
    form = AccessForm(request.POST or None, initial=now)
    if form.is_valid():
        access.remember(**form.cleaned_data)
        messages.success(request, f"Saved. {access.current()}.")
        return redirect("access")
    page = paginate(request, Invitation.objects.usable().order_by("-pk"))
    return render(request, "account/access.html", {"form": form, "page": page})


@login_required
@staff_only
@require_POST
@transaction.atomic
def invite(request: HttpRequest) -> HttpResponse:
    """A form that comes twice leads to one link: that of the last minute, if nobody has used it."""
    User.objects.select_for_update().get(pk=member(request).pk)
    fresh = Invitation.objects.filter(
        note="", places=USUAL_PLACES, expires__range=(in_two_weeks() - A_MOMENT, in_two_weeks())
    )
    return redirect("invitation", (fresh.first() or Invitation.objects.create()).pk)


@login_required
@staff_only
@require_safe
def invitation(request: HttpRequest, pk: int) -> HttpResponse:
    """The link in large letters, for a projector."""
    address = site_address(request)
    context = {
        "invitation": get_object_or_404(Invitation, pk=pk),
        "usable": Invitation.objects.usable().filter(pk=pk).exists(),
        "closed": access.of(request).signup == Access.Signup.CLOSED,
        "address": address,
        "is_local": is_local(address),
    }
    return render(request, "account/invitation.html", context)
