from typing import Any

from allauth.account.forms import LoginForm
from django import forms
from django.contrib.auth.forms import UserCreationForm

from accounts.models import ApiToken, User


class SignInForm(LoginForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["login"].label = "Username or email"
        self.fields["login"].widget.attrs = {"autocomplete": "username", "autofocus": True}
        self.fields["password"].help_text = ""
        self.fields["password"].widget.attrs.pop("placeholder", None)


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
