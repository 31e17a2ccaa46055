"""The pages of the class list."""

from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.db import IntegrityError
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from ladder.accounts import may
from ladder.accounts.views import school_name
from ladder.classes import links, planning, reading, services
from ladder.classes.forms import (
    ArchiveForm,
    ClaimForm,
    FileForm,
    MemberForm,
    NewMemberForm,
    PreviewForm,
)
from ladder.classes.models import Cohort, Member, MemberQuerySet, Team
from ladder.core import spreadsheet
from ladder.core.addresses import is_local, site_address
from ladder.core.errors import Refused
from ladder.core.forms import show_refusal
from ladder.core.queries import id_in, paginate

MEMBERS_A_PAGE = 100
CONFIRMED_AT_ONCE = 500  # Django takes a form of at most 1,000 fields
get_or_post = require_http_methods(["GET", "POST"])


@login_required
@require_safe
def members(request: HttpRequest) -> HttpResponse:
    services.check_reader(request.user)
    term, listed = _list_asked_for(request)
    search, section = request.GET.get("q", "").strip(), request.GET.get("section", "")
    found = [
        member
        for member in (listed.filter(section=section) if section else listed)
        if search.casefold() in " ".join([*member.fields().values(), member.status]).casefold()
    ]
    context = {
        "term": term,
        "page": paginate(request, found, MEMBERS_A_PAGE),
        "search": search,
        "section": section,
        "sections": sorted(set(listed.values_list("section", flat=True)) - {""}),
        "counts": listed.aggregate(
            all=Count("pk"), unconfirmed=Count("pk", filter=Q(user=None, left=False))
        ),
        "unmailed": len(links.unmailed()) if settings.MAIL_URL and not term else 0,
        "is_local": is_local(site_address(request)),
        "terms": Cohort.objects.exclude(archived=None).order_by("-archived"),
    }
    return render(request, "classes/list.html", context)


@login_required
@require_safe
def download(request: HttpRequest) -> HttpResponse:
    services.check_reader(request.user)
    site, sees_links = site_address(request), may.change_class(request.user)
    rows = (
        member.fields() | {"status": member.status, "link": member.link and site + member.link}
        for member in _list_asked_for(request)[1]
    )
    columns = [*Member.FIELDS, "status", *(["link"] if sees_links else [])]
    return spreadsheet.download("members.csv", columns, rows)


@login_required
@get_or_post
def choose_file(request: HttpRequest) -> HttpResponse:
    services.check_editor(request.user)
    form = FileForm(request.POST, request.FILES) if request.method == "POST" else FileForm()
    if form.is_valid():
        try:
            sheet = reading.read(form.cleaned_data["file"].read())
            return _preview(request, sheet, planning.plan(sheet.rows))
        except Refused as refusal:
            show_refusal(form, refusal)
    return render(request, "classes/import.html", {"form": form})


@login_required
@require_POST
def apply(request: HttpRequest) -> HttpResponse:
    services.check_editor(request.user)
    form = PreviewForm(request.POST)
    if not form.is_valid():
        raise Refused("That preview cannot be read. Choose the file again.")
    rows, seen = form.cleaned_data["seen"]
    plan = planning.plan(rows)
    if plan.digest() == seen:
        plan = services.import_rows(rows)
        messages.success(request, f"Imported: {len(plan.new)} new, {len(plan.changed)} updated.")
    elif plan.new or plan.changed:
        messages.warning(request, "The list has changed since that preview. Here is a new one.")
        return _preview(request, reading.Sheet(rows), plan)
    return redirect("classes:list")


@login_required
@get_or_post
def add(request: HttpRequest) -> HttpResponse:
    services.check_editor(request.user)
    form = NewMemberForm(request.POST or None)
    if form.is_valid():
        try:
            return redirect(services.add(form.row()))
        except Refused as refusal:
            show_refusal(form, refusal)
    return render(request, "classes/add.html", {"form": form, "teams": _teams()})


@login_required
@get_or_post
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    services.check_editor(request.user)
    member = get_object_or_404(Member.objects.current().listed(), pk=pk)
    form = MemberForm(request.POST or None, initial=member.fields())
    if form.is_valid():
        try:
            services.change(member, form.changes())
        except Refused as refusal:
            show_refusal(form, refusal)
        else:
            messages.success(request, f"Saved {member}.")
            return redirect("classes:list")
    context = {"member": member, "form": form, "teams": _teams()}
    return render(request, "classes/member.html", context)


@login_required
@require_POST
def act(request: HttpRequest, pk: int) -> HttpResponse:
    services.check_editor(request.user)
    member = get_object_or_404(Member, pk=pk)
    match request.POST.get("action"):
        case "confirm":
            services.confirm(member, account_id=id_in(request, "account"))
        case "make-account":
            services.make_account(member)
        case "renew":
            services.renew_link(member)
        case "forget-school":
            services.forget_school(member)
        case "leave" | "return" as action:
            services.set_left(member, action == "leave")
        case "remove":
            services.remove(member)
            messages.success(request, f"Removed {member}.")
            return redirect("classes:list")
        case _:
            raise Refused("There is no such action.")
    return redirect(member)


@login_required
@get_or_post
def confirm(request: HttpRequest) -> HttpResponse:
    """A ticked box holds the id of the account that the page showed."""
    services.check_editor(request.user)
    unconfirmed = Member.objects.current().listed().filter(user=None, left=False)
    waiting = [(member, member.namesake()) for member in unconfirmed[:CONFIRMED_AT_ONCE]]
    if request.method == "GET":
        return render(request, "classes/confirm.html", {"waiting": waiting})
    for member, account in waiting:
        if account and request.POST.get(str(member.pk)) == str(account.pk):
            services.confirm(member, account_id=account.pk)
    return redirect("classes:list")


@login_required
@require_POST
def mail(request: HttpRequest) -> HttpResponse:
    services.check_editor(request.user)
    if sent := links.mail_links():
        messages.success(request, f"Sending {sent} link{pluralize(sent)}.")
    return redirect("classes:list")


@login_required
@get_or_post
def archive(request: HttpRequest) -> HttpResponse:
    services.check_editor(request.user)
    form = ArchiveForm(request.POST or None, initial={"cohort": Cohort.objects.current().pk})
    if form.is_valid():
        services.archive(cohort_id=form.cleaned_data["cohort"], name=form.cleaned_data["name"])
        messages.success(request, "Archived. Import next term's list when you have it.")
        return redirect("classes:list")
    return render(request, "classes/archive.html", {"form": form})


@never_cache
@get_or_post
def claim(request: HttpRequest, key: str) -> HttpResponse:
    member = links.member_with(key)
    form = ClaimForm(request.POST or None, instance=member.user)
    if form.is_valid():
        user = form.set_password_and_save(form.instance, commit=False)
        try:
            links.claim(member, user)
        except IntegrityError:
            form.add_error("username", "That name was taken a moment ago. Choose another.")
        else:
            auth.login(request, user)
            messages.success(request, f"Welcome. Next time, sign in as {user}.")
            return redirect(settings.ACCOUNT_SIGNUP_REDIRECT_URL)
    context = {"form": form, "member": member, "school": member.email and school_name()}
    return render(request, "classes/claim.html", context)


def _preview(request: HttpRequest, sheet: reading.Sheet, plan: planning.Plan) -> HttpResponse:
    context = {"notes": sheet.notes, "plan": plan, "form": PreviewForm.of(sheet.rows, plan)}
    return render(request, "classes/preview.html", context)


def _list_asked_for(request: HttpRequest) -> tuple[Cohort | None, MemberQuerySet]:
    """An archived term's, or else this one's."""
    if term_id := id_in(request, "term"):
        term = get_object_or_404(Cohort.objects.exclude(archived=None), pk=term_id)
        return term, Member.objects.filter(cohort=term).listed()
    return None, Member.objects.current().listed()


def _teams() -> list[Team]:
    return list(Team.objects.filter(cohort__archived=None).order_by("name"))
