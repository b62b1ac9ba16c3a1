from typing import Any

from django import forms

from campaigns.forms.journal import PageField
from campaigns.models import Clock, Membership, Page
from campaigns.services.clocks import LABELS, LONGEST_NAME, Setup
from rules.clocks import MOST_DAYS, SIZES, USUAL_SIZE


class ClockForm(forms.Form):
    name = forms.CharField(max_length=LONGEST_NAME, help_text="What happens when it is full.")
    size = forms.TypedChoiceField(
        choices=[(size, size) for size in SIZES],
        coerce=int,
        initial=USUAL_SIZE,
        label=LABELS["size"],
    )
    every = forms.IntegerField(
        min_value=0,
        max_value=MOST_DAYS,
        required=False,
        label=LABELS["every"],
        help_text="With 3, it gains a segment every third day. Leave it empty for none.",
    )
    page = PageField(
        max_length=80,
        required=False,
        label=LABELS["page"],
        widget=forms.TextInput({"data-links": "title", "autocomplete": "off"}),
        help_text="The title of a journal page. Whoever cannot read the page never sees the clock.",
    )
    shown = forms.BooleanField(
        required=False, label=LABELS["shown"], help_text="Otherwise only GMs know of it."
    )

    def __init__(self, gm: Membership, clock: Clock | None, page: Page | None, data: Any) -> None:
        """`page` is the one that the form opens with."""
        initial = Setup.of(clock).edited | {"every": clock.every or None} if clock else {}
        super().__init__(data, initial=initial | {"page": page.title if page else ""})
        self.first_page = page
        field: Any = self.fields["page"]
        field.member = gm
        # Another page may have the same title, or this one may have been put away.
        self.keeps_page = bool(page) and "page" not in self.changed_data
        if self.is_bound and self.keeps_page:
            self.fields["page"] = forms.CharField(label=field.label, widget=field.widget)

    def setup(self) -> Setup:
        values = self.cleaned_data
        page = self.first_page if self.keeps_page else values["page"]
        key, every = page.key if page else "", values["every"] or 0
        return Setup(values["name"], values["size"], values["shown"], key, every)
