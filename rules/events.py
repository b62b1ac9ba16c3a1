"""What happened, in a form that is stored and shown without running any rule again."""

from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from rules.display import Tone
from rules.frozen import changed
from rules.words import count, listed

Result = Literal["failure", "success", "critical"]


@dataclass(frozen=True)
class Reason:
    """One line of a "Why?"."""

    text: str
    rule: str = ""
    secret_of: str = ""
    """The character whose numbers this line gives away."""
    veiled: str = ""
    """What to say instead while those numbers are closed."""


@dataclass(frozen=True)
class Roll:
    label: str
    faces: tuple[int, ...]
    reading: str = ""
    """The total against its target, such as "7 under 8"."""
    verdict: str = ""
    tone: Tone = ""
    secret_of: str = ""


@dataclass(frozen=True)
class Award:
    actor: str
    pool: str
    amount: int
    reason: str
    at_once: bool
    """False for a roll that pays only when the GM accepts it."""


@dataclass(frozen=True)
class Dealt:
    """The damage that an attack did, for adding up afterwards."""

    by: str
    damage: int


@dataclass(frozen=True)
class Call:
    """A test that the GM asks of a character: an action with some of its inputs fixed."""

    actor: str
    label: str
    action: str
    args: Mapping[str, str]
    on_success: str = ""
    """The key of the clock that a success fills (Q1)."""
    on_failure: str = ""


@dataclass(frozen=True)
class Verdict:
    """How a test came out for the character who made it."""

    actor: str
    result: Result

    @classmethod
    def of(cls, actor: str, success: bool, critical: bool = False) -> "Verdict":
        return cls(actor, "failure" if not success else "critical" if critical else "success")


@dataclass(frozen=True)
class Placed:
    """A roll as it stands within the sentence of a post."""

    typed: str
    formula: str
    result: str


@dataclass(frozen=True)
class Event:
    text: str
    plain: str = ""
    """The same without numbers, for the Basic view. Empty if `text` will do."""
    names: tuple[str, ...] = ()
    rolls: tuple[Roll, ...] = ()
    reasons: tuple[Reason, ...] = ()
    awards: tuple[Award, ...] = ()
    secret_of: str = ""
    """If set, `text` gives this character's numbers away, and `plain` does not."""
    heading: bool = False
    dealt: Dealt | None = None
    routine: bool = False
    """A foe's dull step, which a log may fold away. Its text begins with the foe's name."""
    placed: Placed | None = None

    def veiled(self, closed: Container[str]) -> "Event":
        """This event for readers who may not know the numbers of the `closed` characters."""
        return changed(
            self,
            text=self.plain if self.secret_of in closed else self.text,
            rolls=tuple(
                changed(roll, reading="") if roll.secret_of in closed else roll
                for roll in self.rolls
            ),
            reasons=tuple(veil(self.reasons, closed)),
        )


def veil(reasons: Iterable[Reason], closed: Container[str]) -> Iterable[Reason]:
    for reason in reasons:
        if reason.secret_of not in closed:
            yield reason
        elif reason.veiled:
            yield Reason(reason.veiled, reason.rule)


def remarked(events: Sequence[Event], remark: str) -> Sequence[Event]:
    """With what someone typed after their roll, on the event that tells of it."""
    if not (events and remark):
        return events
    about = next((each for each in events if each.rolls), events[0])
    text, plain = (x and f"{x.removesuffix('.')} ({remark})." for x in (about.text, about.plain))
    return [changed(each, text=text, plain=plain) if each is about else each for each in events]


def is_retold(event: Event, public: Event) -> bool:
    """Whether `public` tells players of the same deed. A veil can change its words."""
    return event.names == public.names and bool(event.names or event.text == public.text)


def summed_up(steps: Sequence[Event]) -> Event:
    """Routine events in one line, with the last thing that each foe did before its turn ended."""
    ends_first = sorted(steps, key=lambda step: not step.text.endswith(" ends the turn."))
    lasts = {step.names[0]: step.text for step in ends_first}
    names = list(dict.fromkeys(step.names[0] for step in steps))
    text = " ".join(lasts[name] for name in names)
    if len(names) > 3:
        text = f"{listed([*names[:2], count(len(names) - 2, 'other')])} take their turns."
    return Event(text, names=tuple(names))
