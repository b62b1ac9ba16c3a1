"""A payment or a purchase that is typed in a post."""

from campaigns.models import Membership, Scene
from campaigns.rulebook import game_of
from characters import sheets, stores
from characters.models import Character
from rules import engine
from rules.engine import Intent, Offer, Play
from rules.gear import typed
from rules.refusal import Refusal
from rules.typed import LONGEST


def read(
    member: Membership, scene: Scene, character: Character | None, verb: str, words: str
) -> tuple[Character, Intent, Offer]:
    """Who spends, and on what. A player with one character need not post as them."""
    if character is None:
        mine = list(member.characters.in_play()[:2])
        character = mine[0] if len(mine) == 1 else None
    if character is None or character.kind != Character.Kind.PLAYER:
        raise Refusal("To pay or buy, post as a player’s character.")
    if len(words) > LONGEST:
        raise Refusal(f"A command has at most {LONGEST} characters.")
    game, action = game_of(member.campaign), verb.lower()
    state = sheets.party_state(game, member.campaign, sheets.party(member.campaign))
    state = stores.joined(state, member, scene, action)
    args = typed.read(Play(game, state, actor=character.key), action, words)
    intent = Intent(action, character.key, args, member.is_gm)
    offer = engine.offer(game, game.sheet_actions, state, intent)
    if why := offer.reason or next((each.error for each in offer.inputs if each.error), ""):
        raise Refusal(why)
    return character, intent, offer
