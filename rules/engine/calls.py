"""Who sees a roll outside a fight, and the GM's call for one."""

from collections.abc import Mapping

from rules.engine.actions import Audience, Plan
from rules.engine.ask import Ask, Option
from rules.engine.play import AnyPlay
from rules.events import Call
from rules.words import a, aside, listed


def ask_audience(view: AnyPlay, ask: Ask) -> Audience:
    options: list[Option[Audience]] = [
        Option("table", "Everyone", "table"),
        Option("private", "The player and the GM" if view.by_gm else "Me and the GM", "private"),
    ]
    if view.by_gm:
        options.append(Option[Audience]("gm", "Only the GM", "gm"))
    return ask.choice("audience", "Seen by", options)


def ask_callees(view: AnyPlay, ask: Ask) -> list[str]:
    standing = view.party(standing=True)
    able = {key: name for key, name in standing.items() if not view.state.actors[key].elsewhere}
    options = [Option(key, name, [key]) for key, name in able.items()]
    label = "Everyone" if able == standing else "Everyone in this scene"
    everyone = [Option("all", label, list(able))] if len(able) > 1 else []
    return ask.choice("who", "From", everyone + options, none="No character here can roll.")


def ask_opponent(view: AnyPlay, ask: Ask) -> str:
    """The key of a person who recurs, or "other" for an opponent who is only a number."""
    people = view.people()
    return ask.key("rival", "Opponent", {"other": "Someone else", **people}) if people else "other"


def ask_clocks(ask: Ask, clocks: Mapping[str, str]) -> tuple[str, str]:
    """The keys of those that a success and a failure fill; empty for none (Q1)."""
    if not clocks:
        return "", ""
    options = [Option("none", "No clock", ""), *(Option(k, name, k) for k, name in clocks.items())]
    success = ask.choice("on_success", "A success fills", options)
    failure = ask.choice("on_failure", "A failure fills", options)
    if success and success == failure:
        ask.reject("A success and a failure must fill different clocks.")
    return success, failure


def plan_call(
    ask: Ask, keys: list[str], label: str, terms: Mapping[str, str], clocks: Mapping[str, str] = {}
) -> Plan[AnyPlay]:
    """`terms` are the inputs of the game's "roll" that the players may not change."""
    audiences = {"table": "Everyone", "private": "Each player and the GM"}
    args = {**terms, "audience": ask.key("audience", "Results seen by", audiences)}
    why = ask.text("why", "What for", limit=150, help="Such as “the floor creaks”.")
    tied = ask_clocks(ask, clocks)

    def run(play: AnyPlay) -> None:
        text = f"{a(label)}{aside(why)}"
        play.calls += [Call(key, text, "roll", args, *tied) for key in keys]
        play.tell(f"The GM calls for {text} from {listed(map(play.name, keys))}.", *keys)

    note = "Each player gets a button."
    if any(tied):
        note += " Every roll counts. A hidden clock is not named to them."
    return Plan(run, f"Call for {a(label)}", note=note, button="Call")
