"""A payment or a purchase that is typed in a post."""

from campaigns.rulebook import game_of
from campaigns.services.commands import Post
from characters import sheets, stores
from characters.models import Character
from characters.services import actions
from rules import engine
from rules.engine import Intent, Play
from rules.gear import typed
from rules.refusal import Refusal
from rules.typed import check_length
from winterwynd.play.typed.drafts import Draft, Prepared


def prepare(draft: Draft, action: str, words: str) -> Prepared:
    member, scene, character = draft.member, draft.scene, draft.character
    if character is None or character.kind != Character.Kind.PLAYER:
        raise Refusal("To pay or buy, post as a player’s character.")
    check_length(words)
    game = game_of(member.campaign)
    state = sheets.party_state(game, member.campaign, sheets.party(member.campaign))
    state = stores.joined(state, member, scene, action)
    args = typed.read(Play(game, state, actor=character.key), action, words)
    intent = Intent(action, character.key, args, member.is_gm)
    offer = engine.offer(game, game.sheet_actions, state, intent)
    if why := offer.reason or next((each.error for each in offer.inputs if each.error), ""):
        raise Refusal(why)

    def write(once: str, said: Post) -> None:
        actions.act(member, character, action, args, once, scene=scene, post=said)

    return Prepared(draft.sender(write, "", apart=False), offer)
