from contextlib import suppress

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from campaigns import access
from campaigns.models import Membership
from campaigns.web import replies


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    """A member's page may come back, as when the GM undoes a start, so theirs keeps listening."""
    campaign = request.resolver_match.kwargs.get("campaign") if request.resolver_match else None
    if campaign and request.user.is_authenticated and request.method == "GET":
        with suppress(Http404, PermissionDenied):
            response = replies.page(request, access.member(request, campaign), "gone.html", {})
            response.status_code = 404
            return response
        left = Membership.objects.filter(campaign=campaign, former_user=access.user(request))
        if left.exists():
            why = "You are no longer in this campaign. A new invite gives you your seat back."
            return render(request, "404.html", {"why": why}, status=404)
    return render(request, "404.html", status=404)
