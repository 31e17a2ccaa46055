from django import forms

from ladder.roster.models import Version


class NewTableForm(forms.Form):
    game = forms.CharField(max_length=40)
    opponent = forms.ModelChoiceField(Version.objects.all(), required=False)


class ActionsForm(forms.Form):
    step = forms.IntegerField(min_value=0)


class KnownForm(forms.Form):
    """What a page has already: a revision of the table, and the frames before number `start`."""

    revision = forms.IntegerField(required=False)
    start = forms.IntegerField(min_value=0)
