"""Django form fields derived from the rules' pydantic models, so that nobody edits JSON."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, get_origin

from annotated_types import Ge, Le, MaxLen, MinLen
from django import forms
from pydantic import BaseModel, ValidationError
from pydantic.fields import FieldInfo

from campaigns.forms import amounts, pickers
from rules.catalogue import Catalogue, Labels, Later, Refers
from rules.icons import ICONS
from rules.refusal import Refusal


class AmountsField(forms.CharField):
    """Numbers by name, typed as a GM would write them: "Sneak +1, Tumble −1"."""

    counts = False

    def __init__(self, names: Mapping[str, str], **options: Any) -> None:
        super().__init__(max_length=1000, **options)
        self.names = names

    def prepare_value(self, value: Any) -> Any:
        if isinstance(value, Mapping):
            return amounts.write_amounts(value, self.names, counts=self.counts)
        return value

    def clean(self, value: Any) -> dict[str, int]:
        try:
            return amounts.read_amounts(super().clean(value), self.names, counts=self.counts)
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from None


class CountsField(AmountsField):
    """How many of each thing: "Metal Ore 2, Rope 1"."""

    counts = True


def mark(info: FieldInfo, kind: type[Any]) -> Any:
    return next((each for each in info.metadata if isinstance(each, kind)), None)


def fields_for(
    model: type[BaseModel], catalogue: Catalogue, names: Iterable[str] | None = None
) -> dict[str, forms.Field]:
    return {name: _field(name, info, catalogue) for name, info in editable(model, names).items()}


def keep_unsent(form: forms.BaseForm, model: type[BaseModel]) -> None:
    """A form that was sent without a later field leaves it as it is."""
    later = [n for n, info in model.model_fields.items() if n in form.fields and mark(info, Later)]
    is_old = not any(name in form.data for name in later)
    for name in later if form.is_bound else ():
        # An empty tick box is never sent, so only the rest of the form can tell.
        field = form.fields[name]
        if is_old or field.widget.value_omitted_from_data(form.data, form.files, name):
            field.disabled = True


def label(name: str, info: FieldInfo) -> str:
    return info.title or name.replace("_", " ").capitalize()


def labels(model: type[BaseModel]) -> dict[str, str]:
    return {name: label(name, info) for name, info in model.model_fields.items()}


def editable(model: type[BaseModel], names: Iterable[str] | None = None) -> dict[str, FieldInfo]:
    names = model.model_fields if names is None else names
    infos = {name: model.model_fields[name] for name in names}
    return {
        name: info
        for name, info in infos.items()
        # A literal without labels only tells stored entries apart.
        if get_origin(info.annotation) is not Literal or mark(info, Labels)
    }


def _field(name: str, info: FieldInfo, catalogue: Catalogue) -> forms.Field:
    common: dict[str, Any] = {
        "label": label(name, info),
        "help_text": info.description or "",
        "initial": None if info.is_required() else info.get_default(call_default_factory=True),
    }
    required = info.is_required() or bool(mark(info, MinLen))
    if labels := mark(info, Labels):
        values = {str(value): value for value in labels.labels}
        choices = [(str(value), label) for value, label in labels.labels.items()]
        if labels.labels is ICONS:
            common["widget"] = pickers.IconPicker
        return forms.TypedChoiceField(
            choices=choices, coerce=values.__getitem__, required="" not in values, **common
        )
    if refers := mark(info, Refers):
        names = refers.names(catalogue)
        if get_origin(info.annotation) is tuple:
            is_long = len(names) > pickers.MOST_TICK_BOXES
            widget = pickers.Picker if is_long else forms.CheckboxSelectMultiple
            return forms.MultipleChoiceField(
                choices=names, widget=widget, required=required, **common
            )
        if info.annotation is str:
            none = "Choose one" if required else "None"
            return forms.TypedChoiceField(choices={"": none, **names}, required=required, **common)
        example = dict(zip(names, (2, 1) if refers.counts else (1, -1), strict=False))
        common["help_text"] += (
            f" Such as: {amounts.write_amounts(example, names, counts=refers.counts)}"
        )
        return (CountsField if refers.counts else AmountsField)(names, required=required, **common)
    if info.annotation is bool:
        return forms.BooleanField(required=False, **common)
    if info.annotation is int:
        return forms.IntegerField(
            min_value=mark(info, Ge).ge, max_value=mark(info, Le).le, **common
        )
    return forms.CharField(max_length=mark(info, MaxLen).max_length, required=required, **common)


def validated(form: forms.BaseForm, model: type[BaseModel], values: Mapping[str, Any]) -> Any:
    """The model made from these values, or None with its complaints added to the form."""
    try:
        return model.model_validate(values)
    except ValidationError as invalid:
        for error in invalid.errors():
            name = str(error["loc"][0]) if error["loc"] else ""
            message = error["msg"].removeprefix("Value error, ").replace("Input", "Each number")
            form.add_error(name if name in form.fields else None, message)
        return None
