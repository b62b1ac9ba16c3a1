from django.contrib import admin
from django.urls import URLPattern, URLResolver, include, path

from winterwynd.play.views import archives, copies, home, people, recaps, scene, search, stories

within_a_campaign: list[URLPattern | URLResolver] = [
    path("", home.table, name="table"),
    path("scenes/<slug:key>/", scene.scene, name="scene"),
    path("scenes/<slug:key>/story/", stories.of_scene, name="scene-story"),
    path("post/", scene.post, name="post"),
    path("post/names/", scene.names, name="post-names"),
    path("post/preview/", scene.preview, name="post-preview"),
    path("sessions/<int:number>/recap/", recaps.recap, name="session-recap"),
    path("sessions/<int:number>/highlights/", recaps.highlights, name="session-highlights"),
    path("sessions/<int:number>/award/", recaps.award, name="session-award"),
    path("search/", search.in_campaign, name="search"),
    path("log/<slug:key>/scene/", search.in_scene, name="log-entry-in-scene"),
    path("export/", archives.export, name="campaign-export"),
    path("story/", archives.export_story, name="story"),
    path("archive/", archives.shelve, name="campaign-archive"),
    path("delete/", archives.delete, name="campaign-delete"),
    path("journal/<slug:key>/sheet/", people.panel, name="page-sheet"),
    path("journal/<slug:key>/sheet/new/", people.give_sheet, name="page-sheet-new"),
    path("journal/<slug:key>/sheet/remove/", people.take_sheet_away, name="page-sheet-remove"),
    path("journal/<slug:key>/sheet/map/", people.put_on_a_map, name="page-sheet-map"),
    path("copies/<slug:kind>/", copies.outdated, name="copies"),
    path("copies/<slug:kind>/<slug:key>/renew/", copies.renew, name="copies-renew"),
    path("", include("characters.urls")),
    path("", include("combat.urls")),
]

urlpatterns = [
    path("", home.home, name="home"),
    path("search/", search.everywhere, name="search-everywhere"),
    path("import/", archives.import_campaign, name="campaign-import"),
    path("account/delete/", archives.delete_account, name="account-delete"),
    path("", include("campaigns.urls")),
    path("c/<slug:campaign>/", include(within_a_campaign)),
    path("admin/", admin.site.urls),
]

handler404 = "campaigns.views.errors.not_found"
