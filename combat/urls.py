from django.urls import include, path

from combat.views import (
    aftermath,
    by_post,
    encounter,
    forecast,
    journal,
    listing,
    maps,
    pictures,
    pointing,
    preparing,
)

of_an_encounter = [
    path("", encounter.encounter, name="encounter"),
    path("act/", encounter.act, name="encounter-act"),
    path("stream/", encounter.stream, name="encounter-stream"),
    path("way/", encounter.way, name="encounter-way"),
    path("undo/", encounter.undo, name="encounter-undo"),
    path("suggested/", encounter.suggested, name="encounter-suggested"),
    path("order/", by_post.order, name="encounter-order"),
    path("foes-play/", by_post.foes_play, name="encounter-foes-play"),
    path("turn-time/", by_post.turn_time, name="encounter-turn-time"),
    path("resume/", by_post.resume, name="encounter-resume"),
    path("forecast/", forecast.forecast, name="encounter-forecast"),
    path("afterwards/", encounter.afterwards, name="encounter-afterwards"),
    path("field/", preparing.save_field, name="encounter-field"),
    path("foe/", preparing.quick_foe, name="encounter-foe"),
    path("duplicate/", preparing.duplicate, name="encounter-duplicate"),
    path("archive/", preparing.shelve, name="encounter-archive"),
    path("keep-map/", preparing.keep_map, name="encounter-keep-map"),
    path("point/", pointing.point, name="encounter-point"),
    path("measure/", pointing.measure, name="encounter-measure"),
    path("picture/", pictures.of_encounter, name="encounter-picture"),
    path("summary/", aftermath.summary, name="encounter-summary"),
    path("replay/", aftermath.replay, name="encounter-replay"),
]

of_a_map = [
    path("", maps.editor, name="map"),
    path("edit/", maps.edit, name="map-edit"),
    path("undo/", maps.undo, name="map-undo"),
    path("field/", maps.save_field, name="map-field"),
    path("duplicate/", maps.duplicate, name="map-duplicate"),
    path("archive/", maps.shelve, name="map-archive"),
    path("portals/", maps.set_portals, name="map-portals"),
    path("discard/", maps.discard, name="map-discard"),
    path("picture/", pictures.of_map, name="map-picture"),
    path("picture/set/", maps.set_picture, name="map-picture-set"),
]

urlpatterns = [
    path("encounter/", listing.current, name="encounter-current"),
    path("encounters/", listing.listing, name="encounters"),
    path("encounters/banners/", listing.banners_only, name="encounter-banners"),
    path("encounters/new/", preparing.new, name="encounter-new"),
    path("encounters/<slug:key>/", include(of_an_encounter)),
    path("journal/<slug:key>/encounters/", journal.panel, name="page-encounters"),
    path("journal/<slug:key>/hold/", journal.hold, name="page-hold"),
    path("maps/", maps.library, name="maps"),
    path("maps/new/", maps.new, name="map-new"),
    path("maps/import/", maps.import_file, name="map-import"),
    path("maps/<slug:key>/", include(of_a_map)),
]
