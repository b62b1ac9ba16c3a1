"""An action that is typed by its name: a step of a fight, or a spell or an item outside one."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from campaigns.rulebook import game_of
from campaigns.services.commands import Post
from characters import people, sheets
from characters.models import Character
from characters.services import actions
from combat import access, states
from combat.models import Encounter
from combat.services import encounters
from rules import engine, typed
from rules import fight as fights
from rules.engine import AnyState, Intent, Offer, Play
from rules.engine.actions import AnyAction
from rules.fight import automatic, orders
from rules.refusal import Refusal
from rules.system import AnyGame
from winterwynd.play.typed import verbs
from winterwynd.play.typed.drafts import Draft, Prepared
from winterwynd.play.typed.rolls import WORDS_APART

_ALSO_OUTSIDE_A_FIGHT = ("cast", "use")


@dataclass(frozen=True)
class _Part:
    """Someone in a fight for whom the post could act."""

    encounter: Encounter
    state: AnyState
    key: str
    is_awaited: bool


def prepare(draft: Draft, command: str) -> Prepared:
    typed.check_length(command)
    game, parts = game_of(draft.member.campaign), _parts(draft)
    words, remark = typed.commented(command)
    part = max(parts, key=lambda each: (each.is_awaited, each.state.fight.running), default=None)
    outside = [each for each in game.sheet_actions if each.key in _ALSO_OUTSIDE_A_FIGHT]
    known = fights.actions(game, part.state.fight) if part else [*fights.actions(game), *outside]
    try:
        key, rest = typed.verb(words, known)
    except typed.Typo:
        raise verbs.slip(words.split()[0], typed.verbs(known)) from None
    if part is None:
        if action := next((each for each in outside if each.key == key), None):
            return _outside_a_fight(draft, action, rest, remark)
        raise Refusal("That is for a fight, and you are not in one in this scene.")
    if draft.post.whisper_to:
        raise Refusal("A step in a fight cannot be whispered.")
    if draft.member.is_gm and len(parts) > 1:
        raise Refusal("Several fights are under way here. Post as whoever is to act.")
    return _in_a_fight(draft, part, words, remark)


def _parts(draft: Draft) -> list[_Part]:
    member, game, parts = draft.member, game_of(draft.member.campaign), []
    for encounter in access.visible(member).filter(scene=draft.scene, phase__in=Encounter.OPEN):
        loaded = states.load(encounter, member)
        awaited = automatic.awaited(game, loaded.state)
        for key in loaded.state.fight.keys:
            plays = loaded.controls(member, key) or (member.is_gm and key == awaited)
            if key == draft.speaker.key if draft.speaker else plays:
                parts.append(_Part(encounter, loaded.state, key, key == awaited))
    return parts


def _in_a_fight(draft: Draft, part: _Part, words: str, remark: str) -> Prepared:
    member, game = draft.member, game_of(draft.member.campaign)
    try:
        intent, offer = orders.read(game, part.state, part.key, words, by_gm=member.is_gm)
    except typed.Typo:
        if _is_several_steps(game, part.state, words):
            raise Refusal("A post takes one step. For several, use Queue your next turn.") from None
        raise

    def write(once: str, said: Post) -> None:
        action, args, dice = intent.action, intent.args, draft.dice
        encounters.act(member, part.encounter, action, part.key, args, once, post=said, dice=dice)

    return Prepared(draft.sender(write, remark, apart=False), offer, remark=remark)


def _is_several_steps(game: AnyGame, state: AnyState, words: str) -> bool:
    with suppress(typed.Typo):
        return sum(map(len, orders.parse(game, state, words).plans)) > 1
    return False


def _outside_a_fight(draft: Draft, action: AnyAction, words: str, remark: str) -> Prepared:
    member, scene, character = draft.member, draft.scene, draft.character
    if character is None:
        raise Refusal(f"To {action.key} something, post as a character.")
    game, party = game_of(member.campaign), sheets.party(member.campaign, character)
    state = people.joined(sheets.party_state(game, member.campaign, party, scene), member, scene)
    if not action.applies(Play(game, state, actor=character.key)):
        raise Refusal(f"{character} has nothing to {action.key}.")

    def offer_for(args: Mapping[str, str]) -> Offer:
        return engine.offer(game, [action], state, Intent(action.key, character.key, args, by_gm))

    def write(once: str, said: Post) -> None:
        actions.act(
            member, character, action.key, args, once, scene=scene, post=said, dice=draft.dice
        )

    by_gm, is_a_foe = member.is_gm, character.kind == Character.Kind.FOE
    args, offer = typed.bind(words, offer_for)
    note = f"Only the GM sees what a foe does here. {WORDS_APART if draft.post.text else ''}"
    send = draft.sender(write, remark, apart=is_a_foe)
    return Prepared(send, offer, remark=remark, notes=(note.strip(),) if is_a_foe else ())
