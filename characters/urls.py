from django.urls import include, path

from characters.views import calls, files, hoards, lifecycle, party, schemes, sheet, shops, xp

of_a_character = [
    path("", sheet.sheet, name="sheet"),
    path("act/", sheet.act, name="sheet-act"),
    path("field/", sheet.save_field, name="sheet-field"),
    path("portrait/", sheet.portrait, name="portrait"),
    path("portrait/set/", sheet.set_portrait, name="portrait-set"),
    path("icon/", sheet.set_icon, name="icon-set"),
    path("history/", sheet.changes, name="sheet-history"),
    path("export/", files.download, name="character-export"),
    path("advancement/", xp.advancement, name="advancement"),
    path("advancement/buy/", xp.buy, name="advancement-buy"),
    path("advancement/undo/", xp.undo_purchase, name="advancement-undo"),
    path("draft/", lifecycle.draft, name="draft"),
    path("draft/save/", lifecycle.save_draft, name="draft-save"),
    path("draft/discard/", lifecycle.discard, name="draft-discard"),
    path("approve/", lifecycle.approve, name="sheet-approve"),
    path("return/", lifecycle.send_back, name="sheet-return"),
    path("hand/", lifecycle.hand_to, name="sheet-hand"),
    path("retire/", lifecycle.retire, name="sheet-retire"),
    path("scheme/", schemes.propose, name="scheme-propose"),
]

urlpatterns = [
    path("characters/", party.roster, name="characters"),
    path("characters/new/", lifecycle.new, name="character-new"),
    path("characters/import/", files.upload, name="character-import"),
    path("characters/<slug:key>/", include(of_a_character)),
    path("party/act/", party.act, name="party-act"),
    path("calls/<slug:key>/", calls.offer, name="call"),
    path("calls/<slug:key>/withdraw/", calls.withdraw, name="call-withdraw"),
    path("clocks/", schemes.page, name="clocks"),
    path("schemes/<slug:key>/accept/", schemes.accept, name="scheme-accept"),
    path("schemes/<slug:key>/decline/", schemes.decline, name="scheme-decline"),
    path("schemes/<slug:key>/end/", schemes.end, name="scheme-end"),
    path("shops/", shops.first, name="shops"),
    path("shops/<slug:key>/", shops.shop, name="shop"),
    path("shops/<slug:key>/for/<slug:buyer>/", shops.shop, name="shop"),
    path("journal/<slug:key>/shop/", shops.panel, name="page-shop"),
    path("journal/<slug:key>/shop/new/", shops.new, name="page-shop-new"),
    path("hoards/", hoards.listing, name="hoards"),
    path("hoards/new/", hoards.new, name="hoard-new"),
    path("xp/award/", xp.award, name="xp-award"),
    path("xp/claims/", xp.settle_claims, name="xp-claims"),
    path("log/<slug:key>/undo/", party.take_back, name="take-back"),
]
