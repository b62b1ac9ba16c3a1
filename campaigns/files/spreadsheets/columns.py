"""One field of a catalogue entry as a column: its heading, and its values as text."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, get_origin

from annotated_types import Ge, Le, MaxLen
from pydantic.fields import FieldInfo

from campaigns.files.spreadsheets.writing import from_text
from campaigns.forms import amounts, derived
from rules.catalogue import Catalogue, Kind, Labels, Refers
from rules.refusal import Refusal
from rules.words import suggestion

_YES = {"yes", "y", "true", "1", "x", "✓", "wahr", "vrai", "verdadero"}
_NO = {"no", "n", "false", "0", "falsch", "faux", "falso"}
_NOTHING = {"-", "–", "—", "n/a", "none", "null"}
_WHOLE = re.compile(r"([-+]?) ?([0-9]{1,9}|[1-9][0-9]{0,2}(?:[,. '’][0-9]{3}){1,2})(?:[.,]00?)?")


def squeezed(text: str) -> str:
    """Without the case, spacing and punctuation in which headings and labels differ."""
    plain = unicodedata.normalize("NFKC", text).casefold().replace("armour", "armor")
    return "".join(filter(str.isalnum, plain))


def tidied(text: str) -> str:
    """As it is once it has been read from a cell."""
    return " ".join(unicodedata.normalize("NFC", text).replace("\u200b", "").split())


@dataclass(frozen=True)
class Column:
    name: str
    info: FieldInfo
    catalogue: Catalogue

    @property
    def heading(self) -> str:
        return derived.label(self.name, self.info)

    def write(self, value: Any) -> object:
        if labels := derived.mark(self.info, Labels):
            return labels.labels[value] if value else ""
        if refers := derived.mark(self.info, Refers):
            names = refers.names(self.catalogue)
            if isinstance(value, Mapping):
                return amounts.write_amounts(value, names, counts=refers.counts)
            return amounts.write_keys([value] if isinstance(value, str) else value, names)
        return ("yes" if value else "no") if isinstance(value, bool) else value

    def read(self, cell: str) -> Any:
        text = unicodedata.normalize("NFC", from_text(cell)).replace("\u200b", "").strip()
        if re.search(r"[\0-\x08\x0e-\x1f\ufffd]", text):
            raise Refusal("it has a character that cannot be read. Save the file as UTF-8.")
        refers = derived.mark(self.info, Refers)
        is_text = self.info.annotation is str and not refers
        if not text or (text.casefold() in _NOTHING and not is_text):
            if self.info.is_required():
                raise Refusal("it is empty.")
            return self.info.get_default()
        if labels := derived.mark(self.info, Labels):
            return _choice(text, labels.labels)
        if refers:
            return self._keys(text, refers)
        if is_text:
            if len(text) > (most := derived.mark(self.info, MaxLen).max_length):
                raise Refusal(f"it has {len(text):,} characters; at most {most} fit.")
            return tidied(text)
        return _flag(text) if self.info.annotation is bool else self._number(text)

    def _keys(self, text: str, refers: Refers) -> Any:
        names = refers.names(self.catalogue)
        if get_origin(self.info.annotation) is tuple:
            return amounts.read_keys(text, names)
        if self.info.annotation is not str:
            return amounts.read_amounts(text, names, counts=refers.counts)
        if len(keys := amounts.read_keys(text, names)) != 1:
            raise Refusal(f"“{text[:40]}” must name just one.")
        return keys[0]

    def _number(self, text: str) -> int:
        low, high = derived.mark(self.info, Ge).ge, derived.mark(self.info, Le).le
        plain = re.sub("[−–]", "-", unicodedata.normalize("NFKC", text)).removeprefix("'")
        if re.fullmatch(r"[-+]?[0-9](\.[0-9]{1,15})?[eE]\+?0?[0-9]", plain):
            plain = f"{Decimal(plain).normalize():f}" if Decimal(plain) % 1 == 0 else ""
        if found := _WHOLE.fullmatch(plain):
            number = int(found[1] + re.sub("[^0-9]", "", found[2]))
            if low <= number <= high:
                return number
        raise Refusal(f"“{text[:40]}” is not a whole number from {low} to {high:,}.")


def columns(kind: Kind, catalogue: Catalogue) -> list[Column]:
    """The name first, and the long description last."""
    infos = derived.editable(kind.model)
    names = sorted(infos, key=lambda name: name in ("description", "house"))
    return [Column(name, infos[name], catalogue) for name in names]


def _choice(text: str, labels: Mapping[Any, str]) -> Any:
    for value, label in labels.items():
        if squeezed(text) and squeezed(text) in (squeezed(label), squeezed(str(value))):
            return value
    raise Refusal(f"“{text[:40]}” is not known. {suggestion(text, labels.values())}")


def _flag(text: str) -> bool:
    if text.casefold() not in _YES | _NO:
        raise Refusal(f"“{text[:40]}” is neither yes nor no.")
    return text.casefold() in _YES
