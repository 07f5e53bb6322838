import json
from typing import Any

from allauth.account.forms import LoginForm
from django import forms
from django.contrib.auth.forms import UserCreationForm

from accounts.models import ApiToken, User
from accounts.sso import policy as sso


class SignInForm(LoginForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["login"].label = "Username or email"
        self.fields["login"].widget.attrs = {"autocomplete": "username"}
        self.fields["password"].help_text = ""

    def clean(self) -> dict[str, Any]:
        if sso.is_required():  # Before the password is tried, so that nobody learns if it is right.
            raise forms.ValidationError("This team signs in through single sign-on only.")
        return super().clean()


class JoinForm(UserCreationForm):
    class Meta(UserCreationForm.Meta):
        model = User
        fields = ("first_name", "last_name", "username")
        help_texts = {"username": "You can sign in with this or with your email address."}

    def clean_username(self) -> str:
        if "@" in self.cleaned_data["username"]:  # It could pass for someone else's address.
            raise forms.ValidationError("Choose a username without “@”.")
        return super().clean_username()


class TokenForm(forms.ModelForm):
    class Meta:
        model = ApiToken
        fields = ["name"]


class SharedForm(forms.ModelForm):
    """For a record that two people may edit at once. It saves only what this person changed.

    Where both changed one field, the second is told, and may save again to overrule the first.
    """

    seen = forms.JSONField(required=False, widget=forms.HiddenInput)  # The record, when opened.

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.stored = dict(self.initial)
        self.initial["seen"] = self.stored

    def clean(self) -> None:
        super().clean()
        seen = self.cleaned_data.get("seen")
        if not isinstance(seen, dict):
            return
        for name in self.stored.keys() & seen.keys() & self.cleaned_data.keys():
            stored, typed = self.stored[name], self.cleaned_data[name]
            if typed == seen[name]:
                self.cleaned_data[name] = stored
            elif stored not in (seen[name], typed):
                told = (
                    f"Someone else has just changed this to “{stored}”. Save again to replace it."
                )
                self.add_error(name, told)
                seen[name] = stored
        self.data = {**dict(self.data.items()), "seen": json.dumps(seen)}
