from typing import Any

from django import forms
from django.contrib.auth import authenticate
from django.contrib.auth import forms as auth
from django.http import HttpRequest

from campaigns.models import User
from campaigns.models.accounts import folded

_EMAIL_HELP = "For notices, and for resetting your password."
_DISCORD_HELP = (
    "To be pinged for your own notices, where a campaign posts to Discord. There, turn on "
    "Developer Mode in the settings, open your profile, and choose Copy User ID."
)


def attempted_name(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """The name that failed sign-ins are counted against; changing its case gains no tries."""
    name = (credentials or request.POST).get("username") or ""
    return folded(name).replace("\0", "")[:150]


class SignInForm(auth.AuthenticationForm):
    error_messages = {
        **auth.AuthenticationForm.error_messages,
        "invalid_login": "That name and password do not match.",
    }


class SignUpForm(auth.BaseUserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ["username", "email"]
        labels = {"username": "Your name"}
        help_texts = {
            "username": "What the table calls you; you sign in with it.",
            "email": _EMAIL_HELP,
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password1"].help_text = "At least 8 characters, and not a common one."
        self.fields["password2"].label = "Password again"
        self.fields["password2"].help_text = ""


class EmailForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ["email", "discord_id"]
        help_texts = {"email": _EMAIL_HELP, "discord_id": _DISCORD_HELP}
        widgets = {"discord_id": forms.TextInput({"inputmode": "numeric", "autocomplete": "off"})}


class DigestForm(forms.Form):
    digest_hour = forms.IntegerField(label="The hour", min_value=0, max_value=23, required=False)


class LeavingForm(forms.Form):
    password = forms.CharField(widget=forms.PasswordInput, strip=False, label="Your password")

    def __init__(self, request: HttpRequest, data: Any) -> None:
        super().__init__(data)
        self.request = request

    def clean_password(self) -> None:
        # As a sign-in, so that wrong guesses count toward the same limit.
        name, password = self.request.user.get_username(), self.cleaned_data["password"]
        if not authenticate(self.request, username=name, password=password):
            raise forms.ValidationError("That is not your password.")
