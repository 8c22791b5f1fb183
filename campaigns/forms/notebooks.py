from django import forms
from django.utils.translation import gettext_lazy as _


class NoteForm(forms.Form):
    title = forms.CharField(label=_("Title"), max_length=120, required=False)
    body = forms.CharField(label=_("Text"), max_length=100_000, widget=forms.Textarea({"rows": 8}))


class BookmarkForm(forms.Form):
    label = forms.CharField(label=_("A reminder of why (optional)"), max_length=120, required=False)
