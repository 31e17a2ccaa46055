"""The list has its own pages. allauth's would let staff join anyone's sign-in to any account."""

from importlib import import_module

from allauth.socialaccount.models import SocialAccount, SocialApp, SocialToken
from django.contrib import admin

import_module("allauth.socialaccount.admin")
admin.site.unregister([SocialAccount, SocialApp, SocialToken])
