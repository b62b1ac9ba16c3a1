from collections.abc import Iterator
from typing import Any

from django import forms

from campaigns.files import pictures
from campaigns.forms import derived
from campaigns.services.campaigns import COVER_PIXELS, LONGEST_PREMISE
from rules.catalogue import House
from rules.refusal import Refusal
from rules.system import AnyGame


class CampaignForm(forms.Form):
    """A campaign's own fields, and those of its game's options that are named."""

    name = forms.CharField(max_length=80, label="Campaign name")
    needs_approval = forms.BooleanField(
        required=False,
        initial=True,
        label="I approve new characters before they play",
        help_text="Untick this to let players start at once.",
    )

    def __init__(
        self, system: type[AnyGame], names: tuple[str, ...] | None, *args: Any, **kwargs: Any
    ) -> None:
        super().__init__(*args, **kwargs)
        if names is None:
            self.fields["start_date"] = forms.DateField(
                required=False,
                widget=forms.DateInput({"type": "date"}),
                label="The date of day 1",
                help_text="Leave it empty to count “Day 1”, “Day 2” and so on.",
            )
        self.model = system.options_model
        self.option_fields = derived.fields_for(self.model, {}, names)
        self.fields.update(self.option_fields)
        derived.keep_unsent(self, self.model)

    def clean(self) -> dict[str, Any]:
        if not self.errors:
            derived.validated(self, self.model, self.options)
        return self.cleaned_data

    @property
    def options(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in self.option_fields}

    @property
    def first_day(self) -> str | None:
        """As `change_settings` takes it. A form that lacks the field leaves the date alone."""
        return str(self.cleaned_data["start_date"] or "") if "start_date" in self.data else None

    def settings(self) -> Iterator[forms.BoundField]:
        return (field for field in self if not self._is_house(field.name))

    def house_numbers(self) -> Iterator[forms.BoundField]:
        return (field for field in self if self._is_house(field.name))

    def _is_house(self, name: str) -> bool:
        return name in self.option_fields and bool(
            derived.mark(self.model.model_fields[name], House)
        )


class CoverForm(forms.Form):
    """What Home and an invite show. It is sent with the settings."""

    premise = forms.CharField(
        required=False,
        max_length=LONGEST_PREMISE,
        help_text="A line or two that say what the story is about.",
    )
    cover_picture = forms.FileField(
        required=False,
        label="Cover",
        help_text="A wide picture works best. It takes the place of the game’s own.",
        widget=forms.FileInput({"accept": "image/*", "data-most-mb": pictures.MOST_MEGABYTES}),
    )
    drop_cover = forms.BooleanField(required=False, label="Go back to the game’s own cover")

    def __init__(self, *args: Any, has_cover: bool, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not has_cover:
            del self.fields["drop_cover"]
        if "cover_picture" in self.files:
            # This shows only if the page comes back, and a browser empties the field then.
            self.fields["cover_picture"].help_text = "Nothing was saved, so choose it again."

    def clean_cover_picture(self) -> bytes | None:
        upload = self.cleaned_data["cover_picture"]
        try:
            return pictures.shrunk(upload, COVER_PIXELS) if upload else None
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from None

    @property
    def changes(self) -> dict[str, Any]:
        """For `change_settings`. A form that has no premise field leaves the premise alone."""
        values = self.cleaned_data
        return {
            "premise": values["premise"] if "premise" in self.data else None,
            "cover": values["cover_picture"],
            "drop_cover": values.get("drop_cover", False),
        }
