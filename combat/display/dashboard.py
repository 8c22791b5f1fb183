"""What the fight's templates are given."""

from collections.abc import Sequence

from django.utils.translation import get_language

from campaigns.core.described.forms import controls
from campaigns.core.viewers import Viewer
from characters.timeline import timeline
from combat.access import encounters as access
from combat.actions.committing import ending_of, latest_result
from combat.actions.declaring import npcs_of, question_token
from combat.display.narration import narration
from combat.display.roster import PieceView, by_side, pieces_for
from combat.display.words import override_in_words, ruling_in_words, side_name
from combat.fight import Fight
from combat.models import RoundResult
from engine.contract.system import FIGHT
from engine.rounds.audience import GM
from engine.rounds.inputs import SOMETHING_ELSE, Override
from engine.rounds.state import Piece, State


def fight_context(
    viewer: Viewer, fight: Fight, pieces: list[PieceView] | None = None, *, brief: bool = False
) -> dict[str, object]:
    """Return what every reader's page shows of a fight. `brief` leaves out orders and amendments, for the panel."""
    pieces = pieces_for(viewer, fight, with_orders=not brief) if pieces is None else pieces
    question = access.question_for(viewer, fight)
    settings = [
        field for field in fight.rules.settings() if fight.stored.marks.get(field.key, field.initial) != field.initial
    ]
    missing = [piece for piece in pieces if piece.declared is False and not piece.is_npc]
    return {
        "viewer": viewer,
        "fight": fight,
        "encounter": fight.encounter,
        "title": fight.title,
        "locked": fight.round.locked,
        "deadline": fight.round.deadline,
        "sides": by_side(fight, pieces),
        "own_pieces": [piece for piece in pieces if piece.may_declare and not viewer.is_gm],
        "waiting_for": [piece.speaker.name for piece in missing if not (piece.late or piece.away)],
        "filled_in": [piece.speaker.name for piece in missing if piece.late or piece.away],
        "settings": controls(settings, fight.stored.marks, editable=lambda field: False),
        "question": question,
        "question_token": question_token(question) if question else None,
        "asked_of_player": question and _is_another_players(viewer, fight, fight.stored.piece(question.piece)),
        "amended": not brief and access.tells_of_amendments(viewer) and fight.round.amendments.exists(),
    }


def _is_another_players(viewer: Viewer, fight: Fight, piece: Piece) -> bool:
    return access.player_of(viewer, fight, piece) not in (None, viewer.user.id)


def latest_round(viewer: Viewer, fight: Fight, results: Sequence[RoundResult]) -> dict[str, object]:
    """What the reader saw of the last round that stands. While there is a preview, that takes its place."""
    latest = next((result for result in reversed(results) if not result.retracted), None)
    if latest is None or (viewer.is_gm and fight.resolution):
        return {}
    lines = timeline(viewer.campaign, latest.events, access.onlooker_of(viewer, fight))
    return {"latest": latest, "latest_lines": [line.text for line in lines if not line.minor]}


def gm_context(viewer: Viewer, fight: Fight) -> dict[str, object]:
    """Return what only the GM's dashboard shows: the preview, rulings, amendments and orders for NPCs."""
    resolution, npcs = fight.resolution, npcs_of(viewer, fight)
    lost = resolution.lost if resolution else ()
    blind, known = access.plays_blind(viewer, fight), access.visible_state(viewer, fight, fight.state)
    context: dict[str, object] = {
        "blind": blind,
        "already_decided": fight.encounter.kind == FIGHT and fight.decided,
        "one_sided": fight.encounter.kind == FIGHT and fight.sides_standing < 2,
        "gm_deals_harm": not fight.rules.can_be_forecast,
        "undoable": latest_result(fight),
        "resumable": ending_of(fight),
        "amendments": () if blind else fight.round.amendments.select_related("by"),
        "rulings": [
            (ruling_in_words(known, ruling) if known.find(ruling.piece) else "…", ruling in lost)
            for ruling in fight.inputs.rulings
        ],
        "lost_overrides": [(each.address, override_in_words(each)) for each in lost if isinstance(each, Override)],
        "lost_answers": any(isinstance(each, str) for each in lost),
    }
    if len(npcs) > 1:
        context |= _npc_orders_context(fight, npcs, known)
    if resolution:
        context |= {
            "previewed": True,
            "lines": timeline(viewer.campaign, resolution.events, GM, fight.inputs.overrides),
            "complete": resolution.state is not None,
            "decided": resolution.state is not None and resolution.state.decided,
            "draft": narration(resolution.events, viewer.campaign.language),
            "undone_story": _undone_story(fight),
            "digest": fight.digest,
            "sheets_changed": fight.state != fight.live_state,
            "unruled": [
                piece.name
                for piece in fight.declarers.values()
                if any(order.action == SOMETHING_ELSE for order in fight.inputs.declarations.get(piece.id, ()))
            ],
        }
    return context


def _undone_story(fight: Fight) -> str:
    """The narration that this round had when it was undone, if the GM wrote any of it."""
    if not fight.round.commits:
        return ""
    undone = fight.round.results.select_related("post").order_by("created_at").last()
    if undone is None or undone.post.deleted:
        return ""
    drafted = narration(undone.events, fight.campaign.language)
    return "" if undone.post.body.split() == drafted.split() else undone.post.body


def _npc_orders_context(fight: Fight, npcs: list[Piece], known: State) -> dict[str, object]:
    """What all the NPCs can be told at once, which leaves out any action that has to be written."""
    offered = {action.key: action for npc in npcs for slot in fight.offer(npc)[:1] for action in slot.actions}
    actions = [action for action in offered.values() if all(field.kind != "long_text" for field in action.fields)]
    aimed = any(field.key == "target" for action in actions for field in action.fields)
    return {
        "npc_actions": {action.key: action.label.say(get_language()) for action in actions},
        "npc_sides": {npc.side: side_name(fight.stored, npc.side) for npc in npcs},
        "npc_targets": [p for p in known.pieces if aimed and fight.rules.is_active(p) and not p.hidden],
    }
