from typing import Any
from urllib.parse import urlsplit

from axes.utils import reset as forgive_attempts
from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth import views
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.views.decorators.http import require_POST

from campaigns import access
from campaigns.forms.accounts import EmailForm, SignInForm, SignUpForm, attempted_name
from campaigns.live import broadcast
from campaigns.models import Invite, User
from campaigns.services import accounts, members
from campaigns.web import links
from rules.refusal import Refusal


class SignIn(views.LoginView):
    template_name = "accounts/sign_in.html"
    authentication_form = SignInForm

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        fresh = accounts.is_fresh_install()
        return super().get_context_data(open_signup=settings.OPEN_SIGNUP, fresh=fresh, **kwargs)


@require_POST
@login_not_required
def sign_out(request: HttpRequest) -> HttpResponse:
    user_id = request.user.pk
    auth.logout(request)
    if user_id:
        broadcast.disconnect(user_id)
    return redirect("sign-in")


@login_not_required
def first_account(request: HttpRequest, token: str) -> HttpResponse:
    if not (links.opens_first_account(token) and accounts.is_fresh_install()):
        return _dead_link(
            request,
            "This link works once, and only while the server that printed it runs.",
        )
    return _sign_up(request, first=True)


@login_not_required
def sign_up(request: HttpRequest) -> HttpResponse:
    if not settings.OPEN_SIGNUP:
        return _dead_link(request, "This server is by invitation. Ask your GM for a link.")
    return _sign_up(request)


@login_not_required
def join(request: HttpRequest, token: str) -> HttpResponse:
    invite = Invite.objects.usable().select_related("campaign").filter(token=token).first()
    if invite is None:
        return _dead_link(
            request,
            "This invite has expired or was revoked, or its seat has been taken. "
            "Ask your GM for a new one.",
        )
    if not request.user.is_authenticated:
        return _sign_up(request, invite=invite)
    if request.method == "POST":
        try:
            members.join(access.user(request), invite)
        except Refusal as refusal:
            return _dead_link(request, str(refusal))
    member = invite.campaign.members.filter(user=access.user(request)).first()
    if member and invite.seat in (None, member):
        return redirect(invite.campaign)
    return render(request, "accounts/join.html", {"invite": invite, "present": member})


@login_not_required
def demo_sign_in(request: HttpRequest, token: str) -> HttpResponse:
    user = links.demo_user(token)
    if user is None:
        return _dead_link(request, "A demo link works only while the server that printed it runs.")
    _sign_in(request, user)
    return redirect("home")


def account(request: HttpRequest) -> HttpResponse:
    form = EmailForm(request.POST or None, instance=access.user(request))
    if form.is_valid():
        form.save()
        messages.success(request, "Saved.")
        return redirect("account")
    return render(request, "accounts/account.html", {"form": form})


class PasswordChange(views.PasswordChangeView):
    template_name = "accounts/password.html"
    success_url = reverse_lazy("account")

    def form_valid(self, form: Any) -> HttpResponse:
        response = super().form_valid(form)
        broadcast.disconnect(form.user.pk)
        messages.success(self.request, "Your password is changed.")
        return response


class PasswordReset(views.PasswordResetView):
    template_name = "accounts/password_reset.html"
    email_template_name = "accounts/password_reset_email.txt"
    subject_template_name = "accounts/password_reset_subject.txt"
    success_url = reverse_lazy("sign-in")

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(has_mail=bool(settings.EMAIL_HOST), **kwargs)

    def form_valid(self, form: Any) -> HttpResponse:
        if not settings.EMAIL_HOST:
            return self.form_invalid(form)
        site = urlsplit(settings.SITE_URL)
        self.extra_email_context = {"protocol": site.scheme, "domain": site.netloc}
        messages.success(self.request, "If an account has that address, a link is on its way.")
        return super().form_valid(form)


class PasswordSet(views.PasswordResetConfirmView):
    template_name = "accounts/password.html"
    success_url = reverse_lazy("home")
    post_reset_login = True
    post_reset_login_backend = "django.contrib.auth.backends.ModelBackend"

    def form_valid(self, form: Any) -> HttpResponse:
        response = super().form_valid(form)
        forgive_attempts(username=attempted_name(self.request, {"username": form.user.username}))
        broadcast.disconnect(form.user.pk)
        messages.success(self.request, "Your password is set.")
        return response


def _sign_up(
    request: HttpRequest, *, first: bool = False, invite: Invite | None = None
) -> HttpResponse:
    form = SignUpForm(request.POST or None)
    if form.is_valid():
        user = form.save(commit=False)
        try:
            with transaction.atomic():
                accounts.register(user, first=first)
                if invite:
                    members.join(user, invite)
        except Refusal as refusal:
            form.add_error(None, str(refusal))
        else:
            _sign_in(request, user)
            return redirect(invite.campaign if invite else "home")
    return render(
        request, "accounts/sign_up.html", {"form": form, "first": first, "invite": invite}
    )


def _sign_in(request: HttpRequest, user: User) -> None:
    auth.login(request, user, backend="django.contrib.auth.backends.ModelBackend")


def _dead_link(request: HttpRequest, why: str) -> HttpResponse:
    return render(request, "404.html", {"why": why}, status=404)
