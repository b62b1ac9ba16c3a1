from django.http import HttpRequest, HttpResponse

from campaigns import access
from campaigns.web import replies
from characters import shop_pages
from characters.services import stores


def listing(request: HttpRequest, campaign: str) -> HttpResponse:
    gm = access.gm(request, campaign)
    context = shop_pages.hoards(gm, request.GET) | {
        "scenes": [*access.scenes(gm).filter(concluded=False).order_by("-is_table", "-id")]
    }
    return replies.page(request, gm, "characters/hoards.html", context)


@replies.write
def new(request: HttpRequest, campaign: str) -> HttpResponse:
    gm = access.gm(request, campaign)
    hoard = stores.make_hoard(gm, request.POST.get("name", ""), replies.once(request))
    return replies.done(request, then=replies.query("add_to_hoard", {"hoard": hoard.key}))
