"""The class list and the school's sign-in, on a real site with a real provider."""

import re
import subprocess
import sys

import httpx
import pytest
from playwright.sync_api import expect

from tests.support import scripts
from tests.support.processes import free_port, wait_for
from tests.support.site import PASSWORD, Site

pytestmark = pytest.mark.servers

LIST = "username,email,team\n" + "".join(
    f"{name},{name}@school.example,red\n" for name in ("ada", "bo", "kim", "squatted", "teacher")
)


@pytest.fixture(scope="module")
def provider(tmp_path_factory):
    port, log = free_port(), tmp_path_factory.mktemp("provider") / "log"
    command = [sys.executable, "-m", "oidc_provider_mock", "--port", str(port)]
    with log.open("w") as file, subprocess.Popen(command, stdout=file, stderr=file) as process:
        try:
            wait_for(lambda: "running on" in log.read_text(), "the provider")
            yield f"http://localhost:{port}"
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def site(provider, tmp_path_factory):
    school = {"URL": provider, "CLIENT_ID": "ladder", "SECRET": "secret", "NAME": "Hill School"}
    variables = {f"ESCALERA_OIDC_{name}": value for name, value in school.items()}
    site = Site(tmp_path_factory.mktemp("site"), ESCALERA_PRIVATE="yes", **variables).prepare()
    site.python(f"{scripts.PAUSE}\nUser.objects.create_user('squatted', password={PASSWORD!r})")
    with site.up(), site.client(site.add_user("teacher", staff=True)) as site.staff:
        site.staff.post("members/import/", files={"file": LIST.encode()}).raise_for_status()
        yield site


def declare(provider, subject, **claims):
    httpx.put(f"{provider}/users/{subject}", json=claims, trust_env=False).raise_for_status()


def sign_in(site, browser, subject, query=""):
    """The page at which it ends."""
    login = f"{site.url}/accounts/oidc/school/login/{query}"
    form = browser.get(login, follow_redirects=True)
    return browser.post(form.url, data={"sub": subject}, follow_redirects=True)


def who(site, browser):
    return browser.get(f"{site.url}/api/v1/me/").json().get("username")


def test_a_listed_member_signs_in_with_the_school_in_a_browser(site, provider, page):
    declare(provider, "s1", email="ADA@school.example", email_verified=True)
    network = page.context.new_cdp_session(page)
    network.send("Network.enable")
    network.send("Network.setBlockedURLs", {"urls": ["https://*"]})  # the provider's style sheet
    page.goto(f"{site.url}/upload/")
    page.get_by_role("link", name="Sign in with Hill School").click()
    page.locator("input[name=sub]").fill("s1")
    page.get_by_role("button", name="Authorize").click()
    expect(page.get_by_label("Owner")).to_have_value("red")
    ada = site.staff.get("members/").json()["results"][0]
    assert (ada["status"], ada["link"]) == ("joined", None)

    page.goto(f"{site.url}/accounts/")
    page.get_by_role("link", name="Set a password").click()
    page.get_by_label("New password", exact=True).fill(PASSWORD)
    page.get_by_label("New password again").fill(PASSWORD)
    page.get_by_role("button", name="Set password").click()
    expect(page.get_by_role("link", name="Change password")).to_be_visible()


@pytest.mark.parametrize(
    ("claims", "reason"),
    [
        ({"email": "kim@school.example", "email_verified": False}, "has not verified"),
        ({"email": "kim@school.example", "preferred_username": "kim"}, "has not verified"),
        ({"email": "\u212aim@school.example", "email_verified": True}, "has not verified"),
        ({"email": "eve@school.example", "email_verified": True}, "not on the class list"),
        ({"email": "squatted@school.example", "email_verified": True}, "yet to confirm"),
    ],
)
def test_nobody_else_gets_in(site, provider, claims, reason):
    declare(provider, "stranger", **claims)
    with httpx.Client(trust_env=False) as browser:
        answer = sign_in(site, browser, "stranger")
        assert (answer.status_code, who(site, browser)) == (403, None)
    assert reason in answer.text


def test_an_account_stays_with_the_person_and_not_with_the_address(site, provider):
    declare(provider, "s2", email="bo@school.example", email_verified=True)
    with site.signed_in("squatted") as browser:
        sign_in(site, browser, "s2", "?process=connect")
        assert who(site, browser) == "bo"
    declare(provider, "s2", email="renamed@school.example", email_verified=True)
    declare(provider, "s3", email="bo@school.example", email_verified=True)
    for subject, username in (("s2", "bo"), ("s3", None)):
        with httpx.Client(trust_env=False) as browser:
            sign_in(site, browser, subject)
            assert who(site, browser) == username

    with site.signed_in("teacher") as staff:
        page = re.search(r"/class/list/\d+/", staff.get("/class/list/?q=bo@").text)[0]
        form = {"action": "forget-school", "csrfmiddlewaretoken": staff.cookies["csrftoken"]}
        staff.post(f"{page}act/", data=form)
        sign_in(site, staff, "s3")
        assert who(site, staff) == "bo"


def test_the_list_is_no_way_into_a_staff_account(site, provider):
    site.python(
        "from ladder.classes import models, services\n"
        "line = models.Member.objects.get(username='teacher')\n"
        "services.confirm(line, account_id=line.namesake().pk)"
    )
    declare(provider, "s4", email="teacher@school.example", email_verified=True)
    with httpx.Client(trust_env=False) as browser:
        assert "Staff sign in with their password" in sign_in(site, browser, "s4").text
        assert who(site, browser) is None
