"""The first draft of an exchange's story, as a post's markup."""

import hashlib
from collections.abc import Iterable

from campaigns.markup.tags import literal
from campaigns.models import Persona
from combat.fight import Fight
from combat.models import RoundResult
from engine.narration import Voice, narrate, narrate_events
from engine.rounds.audience import PUBLIC
from engine.rounds.events import Event, apply, net_changes, seen_by


def narration(fight: Fight, wording: int | None = None) -> str:
    """Tell the previewed exchange, as far as it gets, in the wording that the GM last asked for or in another."""
    if (preview := fight.preview) is None:
        return ""
    last = preview.rounds[-1]
    after = preview.resolution.state or apply(last.played.before, net_changes(last.events))
    paragraphs = narrate(
        fight.rules,
        fight.state,
        after,
        [each.events for each in preview.rounds],
        fight.campaign.language,
        _voices(fight),
        fight.round.wording if wording is None else wording,
    )
    return _as_markup(paragraphs)


def narration_of_ending(fight: Fight, events: Iterable[Event]) -> str:
    return _as_markup(narrate_events(events, fight.campaign.language))


def mark_of(story: str) -> str:
    """Return a hash of a narration's words, to tell later whether the GM touched the draft."""
    return hashlib.sha256(" ".join(story.split()).encode()).hexdigest()[:16]


def is_as_drafted(result: RoundResult, language: str) -> bool:
    """Say whether a result's post has only the words of its draft. One with no mark was drafted as a list of events."""
    events = () if result.draft_mark else seen_by(result.events, PUBLIC)
    listed = " ".join(literal(event.message.say(language)) for event in events if not event.minor)
    return mark_of(result.post.body) == (result.draft_mark or mark_of(listed))


def _voices(fight: Fight) -> dict[str, Voice]:
    """Gather what the table adds to each piece. A copy has its template's pronouns."""
    personas = {piece: each.persona_id for piece, each in fight.combatants.items() if each.persona_id}
    pronouns = dict(Persona.objects.filter(id__in=personas.values()).values_list("id", "pronouns"))
    return {
        piece.id: Voice(
            is_player=piece.id in fight.players,
            pronouns=pronouns.get(personas.get(piece.id, ""), ""),
            flourish=fight.flourish_of(piece.id),
        )
        for piece in fight.state.pieces
    }


def _as_markup(paragraphs: Iterable[str]) -> str:
    return "\n\n".join(map(literal, paragraphs))
