import pytest
from django.core.exceptions import ValidationError

from ladder.accounts import services
from ladder.accounts.models import Invitation
from ladder.mail.models import Letter
from tests.support import make

pytestmark = pytest.mark.django_db


def test_no_waiting_letter_outlasts_the_last_account_with_its_address():
    first, second = (make.user(email="shared@school.example") for _ in range(2))
    Letter.objects.create(recipient=first.email, subject="Reset", body="A link")
    services.delete(first)
    assert Letter.objects.exists()
    services.delete(second)
    assert not Letter.objects.exists()


def test_an_invitation_holds_only_what_both_databases_can():
    Invitation.objects.create(places=99_999)  # as release 1.1.0 took on SQLite
    with pytest.raises(ValidationError, match="places"):
        Invitation(places=2**31).full_clean()
