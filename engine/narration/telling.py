"""From states and events to paragraphs. Nothing that is secret gets past `public_story`."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct

from engine.contract.conflict import ConflictRules
from engine.contract.story import Figure, Paragraph, Sentence, Story
from engine.narration.passages import plan_fight
from engine.narration.phrases import short_names
from engine.narration.wording import Wording
from engine.rounds.audience import PUBLIC
from engine.rounds.declaring import visible_to
from engine.rounds.events import Event, seen_by
from engine.rounds.state import WINNER, State

# One round is told in this many words at most, and each further one may add some.
MOST_WORDS, WORDS_A_ROUND, LONGEST = 250, 40, 370


class Voice(Struct, frozen=True):
    """What the table adds to a piece: whether it is a player's, its pronouns, and its line for a blow that lands."""

    is_player: bool = False
    pronouns: str = ""
    flourish: str = ""


def narrate(
    rules: ConflictRules,
    before: State,
    after: State,
    rounds: Sequence[Sequence[Event]],
    language: str | None,
    voices: Mapping[str, Voice] | None = None,
    wording: int = 0,
) -> list[str]:
    """Tell some rounds as one passage, in paragraphs of plain text. `voices` go by piece id.

    Another `wording` tells the same facts in other words.
    """
    story = public_story(rules, before, after, rounds, voices or {})
    plan = rules.plan_story(story)
    return _worded(story, plan_fight(story) if plan is None else plan, language, f"{before.round}/{wording}")


def narrate_events(events: Iterable[Event], language: str | None, wording: int = 0) -> list[str]:
    """Tell events that belong to no round, such as those of downtime."""
    story = Story((_public(events),))
    return _worded(story, plan_fight(story), language, str(wording))


def public_story(
    rules: ConflictRules, before: State, after: State, rounds: Sequence[Sequence[Event]], voices: Mapping[str, Voice]
) -> Story:
    known_before, figures = visible_to(rules, before, PUBLIC), {}
    for piece in visible_to(rules, after, PUBLIC).pieces:
        # Nobody knows how someone looked while they were in hiding.
        earlier, voice = known_before.find(piece.id) or piece, voices.get(piece.id, Voice())
        figures[piece.name] = Figure(
            piece.name,
            piece.side,
            is_player=voice.is_player,
            pronouns=voice.pronouns,
            hurt_before=rules.hurt_level(earlier) if rules.is_active(earlier) else 0,
            hurt=rules.hurt_level(piece) if rules.is_active(piece) else 0,
            was_standing=rules.is_active(earlier),
            standing=rules.is_active(piece),
            gone=piece.gone,
            square=piece.square if rules.is_active(piece) else None,
            flourish=voice.flourish,
        )
    return Story(tuple(map(_public, rounds)), figures, after.decided, WINNER.of(after), rules.side_names(after))


def _public(events: Iterable[Event]) -> tuple[Event, ...]:
    return tuple(event for event in seen_by(events, PUBLIC) if not event.minor)


def _worded(story: Story, plan: list[Paragraph], language: str | None, seed: str) -> list[str]:
    """Word a plan, leaving out its lightest sentences until it is short enough."""
    most = min(LONGEST, MOST_WORDS + WORDS_A_ROUND * (len(story.rounds) - 1))
    while True:
        wording = Wording(language, seed, short_names(story.figures.values()))
        paragraphs = [said for paragraph in plan if (said := wording.paragraph(paragraph))]
        if sum(len(said.split()) for said in paragraphs) <= most or (spare := _lightest(story, plan)) is None:
            return paragraphs
        plan = [[sentence for sentence in paragraph if sentence is not spare] for paragraph in plan]


def _lightest(story: Story, plan: list[Paragraph]) -> Sentence | None:
    """Find what can best be spared: nothing that is the only word of a player's character, or that another answers."""
    sentences = [sentence for paragraph in plan for sentence in paragraph]
    mentions = Counter(name for sentence in sentences for name in sentence.names)

    def can_go(sentence: Sentence, following: Sentence | None) -> bool:
        leaned_on = following is not None and following.is_answer
        sole = any(mentions[name] == 1 and story.figure(name).is_player for name in sentence.names)
        return sentence.weight is not None and not sole and not leaned_on

    pairs = zip(sentences, [*sentences[1:], None], strict=True)
    spare = [sentence for sentence, following in pairs if can_go(sentence, following)]
    return min(spare, key=lambda each: (each.weight, _is_a_players(each)), default=None)


def _is_a_players(sentence: Sentence) -> bool:
    actors = sentence.subjects.get("a")
    return isinstance(actors, tuple) and any(figure.is_player for figure in actors)
