from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse

from campaigns import access
from campaigns.web import replies
from winterwynd.play import scene_story

_ON_A_PAGE = 60


def of_scene(request: HttpRequest, campaign: str, key: str) -> HttpResponse:
    member, scene = access.scene(request, campaign, key)
    with_chat = bool(request.GET.get("chat"))
    outline = scene_story.outline(member, scene, with_chat=with_chat)
    page = Paginator(outline, _ON_A_PAGE).get_page(request.GET.get("page"))
    parts = list(scene_story.read(member, page))
    context = {"scene": scene, "page": page, "parts": parts, "with_chat": with_chat}
    return replies.page(request, member, "scenes/story.html", context)
