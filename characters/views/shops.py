from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from campaigns import access, feed
from campaigns.journal import access as journal
from campaigns.web import replies
from characters import shop_pages, stores
from characters.services import stores as store_services
from rules.gear.stores import GENERAL


def first(request: HttpRequest, campaign: str) -> HttpResponse:
    """Leads to the general shop or, while that is closed, to one that is open."""
    member = access.member(request, campaign)
    shops, buyer = stores.shops(member).items(), request.GET.get("for", "")
    key = next((key for key, each in shops if not each.sheet.closed), GENERAL)
    return redirect("shop", campaign, key, *{buyer} & shop_pages.buyers(member).keys())


def shop(request: HttpRequest, campaign: str, key: str, buyer: str = "") -> HttpResponse:
    member = access.member(request, campaign)
    shops, buyers = stores.shops(member), shop_pages.buyers(member)
    if key not in shops or (buyer and buyer not in buyers):
        raise Http404
    buyer = buyer or ("" if member.is_gm else next(iter(buyers), ""))
    # What a GM does for a shop is told at the table, and a purchase where its buyer plays.
    scene = access.present_scene(member) if buyer else access.named_scene(member, "")
    places = stores.shop_rows(member.campaign).filter(key=key).values_list("place__key", flat=True)
    context = shop_pages.shop(member, shops, key, buyer, request.GET) | {
        "key": key,
        "place": places.first(),
        "keeping": member.is_gm and key != GENERAL and not buyer,
        "shops": shop_pages.links(member, shops, key),
        "buyer": buyer,
        "buyer_name": buyers.get(buyer),
        "scene": scene,
        "feed": feed.read(member, scene=scene, size=6),
    }
    return replies.page(request, member, "characters/shop.html", context)


def panel(request: HttpRequest, campaign: str, key: str) -> HttpResponse:
    """For a place's page."""
    member, page = journal.page(request, campaign, key)
    row = stores.shop_rows(member.campaign).filter(place=page).first()
    links = shop_pages.links(member, stores.shops(member)) if row else []
    context = {
        "campaign": member.campaign,
        "page_key": key,
        "shop": next((each for each in links if row and each.key == row.key), None),
        "can_make": member.is_gm and stores.places(member.campaign).filter(pk=page.pk).exists(),
    }
    return render(request, "characters/_shop_panel.html", context)


@replies.write
def new(request: HttpRequest, campaign: str, key: str) -> HttpResponse:
    access.gm(request, campaign)
    gm, page = journal.page(request, campaign, key)
    return redirect("shop", campaign, store_services.make_shop(gm, page, replies.once(request)).key)
