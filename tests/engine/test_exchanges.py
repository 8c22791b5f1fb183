"""What must hold in every exchange, tried on seeded fights in every system with random plans."""

from pathlib import Path
from random import Random

import pytest
from msgspec.structs import replace

from engine import systems
from engine.dice import KeyedDice
from engine.rounds.audience import PUBLIC
from engine.rounds.declaring import declaration_problems, known_to
from engine.rounds.events import apply, net_changes, reversal, seen_by
from engine.rounds.exchanges import MOST_ROUNDS, Tempo, play_exchange
from engine.rounds.inputs import Inputs
from engine.rounds.loop import resolve
from engine.rounds.plans import plan_fields, plan_problems
from engine.rounds.ranks import LEADER, MINION, ORDINARY, RANK, is_npc
from engine.rounds.state import HIDDEN, SQUARE
from engine.rounds.tactics import choose_orders
from engine.rounds.turning_points import is_quiet, turning_point
from engine.scenarios import read_scenario
from engine.scenarios.sides import as_in_a_new_campaign, players_in
from tests.engine.random_play import EXAMPLES, opening, random_value

FIGHTS = [*EXAMPLES, *sorted((Path(__file__).parents[2] / "benchmarks" / "fights").glob("*.toml"))]
SEEDS, EXCHANGES = 2, 3


def dice_for(*key):
    return lambda index: KeyedDice(repr((*key, index)).encode())


def random_plans(rules, state, players, random):
    plans = {}
    for piece in rules.declarers(state):
        known, for_player = known_to(rules, state, piece), piece.id in players
        fields = plan_fields(rules, known, piece, for_player=for_player)
        plan = {field.key: random_value(field, state, random) for field in fields if random.random() < 0.4}
        if not plan_problems(rules, known, piece, plan, for_player=for_player):
            plans[piece.id] = plan
    return plans


def with_random_ranks(state, random):
    def ranked(piece):
        rank = random.choice((ORDINARY, ORDINARY, MINION, LEADER))
        return replace(piece, marks=piece.marks | {RANK.key: rank}) if is_npc(piece) else piece

    return replace(state, pieces=tuple(map(ranked, state.pieces)))


def answered(rules, state, inputs, dice, players, tempo):
    """Play an exchange, giving each question its first answer."""
    inputs = [inputs, *[Inputs()] * MOST_ROUNDS]
    while (exchange := play_exchange(rules, state, inputs, dice, players, tempo)).state is None:
        last, question = len(exchange.rounds) - 1, exchange.rounds[-1].resolution.question
        inputs[last] = replace(
            inputs[last], answers=inputs[last].answers | {question.address: question.choices[0].value}
        )
    return exchange


class Fights:
    """A few exchanges from one file's opening, each with its dice."""

    def __init__(self, path):
        self.rules, start = opening(path)
        scenario = read_scenario(path.read_bytes())
        self.system = systems.load(scenario.system, scenario.house_rules)
        self.players, self.exchanges = players_in(start), []
        for seed in range(SEEDS):
            random = Random(seed)
            state = with_random_ranks(as_in_a_new_campaign(self.rules, start), random)
            for number in range(EXCHANGES):
                inputs = Inputs(plans=random_plans(self.rules, state, self.players, random) if seed else {})
                dice = dice_for(seed, number)
                exchange = answered(self.rules, state, inputs, dice, self.players, Tempo(3))
                self.exchanges.append((exchange, dice))
                if (state := exchange.state).decided:
                    break
        self.rounds = [played for exchange, _ in self.exchanges for played in exchange.rounds]


@pytest.fixture(scope="module", params=FIGHTS, ids=lambda path: path.stem)
def fights(request):
    return Fights(request.param)


def test_an_exchange_is_its_rounds_played_one_by_one(fights):
    for exchange, dice in fights.exchanges:
        state = exchange.rounds[0].before
        for index, played in enumerate(exchange.rounds):
            resolution = resolve(fights.rules, state, played.inputs, dice(index))
            assert resolution == played.resolution
            state = resolution.state
        assert state == exchange.state


def test_an_exchange_never_runs_past_a_turning_point_or_the_tempo_and_stops_for_nothing_else(fights):
    rules, players = fights.rules, fights.players
    for exchange, _ in fights.exchanges:
        *earlier, last = [turning_point(rules, played, players) for played in exchange.rounds]
        loud = [not is_quiet(rules, played.before, played.resolution.state, players) for played in exchange.rounds]
        assert not any(earlier)
        assert sum(loud[:-1]) < 3
        assert last or sum(loud) == 3 or len(loud) == MOST_ROUNDS
        assert exchange.stop.in_words().en and exchange.stop.in_words().es


def test_no_fall_break_or_appearance_that_players_can_see_comes_before_the_last_round(fights):
    """The same from the pieces alone, without asking `turning_point`."""
    rules = fights.rules
    for played in (played for exchange, _ in fights.exchanges for played in exchange.rounds[:-1]):
        assert not played.resolution.state.decided
        assert "round.morale-breaks" not in [event.message.key for event in played.resolution.events]
        for old, new in zip(played.before.pieces, played.resolution.state.pieces, strict=True):
            if rules.picks_targets and (old.id in fights.players or (RANK.of(old) == LEADER and not old.hidden)):
                assert rules.has_fallen(old) == rules.has_fallen(new)
            assert not (rules.picks_targets and old.hidden and not new.hidden)


def test_undoing_an_exchange_restores_everything(fights):
    for exchange, _ in fights.exchanges:
        start, changes = exchange.rounds[0].before, net_changes(exchange.events)
        assert replace(apply(start, changes), round=exchange.state.round) == exchange.state
        assert replace(apply(exchange.state, reversal(changes)), round=start.round) == start


def test_cutting_back_or_playing_on_leaves_the_shared_rounds_as_they_were(fights):
    exchange, dice = fights.exchanges[0]
    state, inputs, count = exchange.rounds[0].before, [each.inputs for each in exchange.rounds], len(exchange.rounds)
    cut = play_exchange(fights.rules, state, inputs, dice, fights.players, Tempo(3, at_most=1))
    longer = play_exchange(fights.rules, state, inputs, dice, fights.players, Tempo(3, count + 1, count + 1))
    assert cut.rounds == exchange.rounds[:1]
    assert longer.rounds[:count] == exchange.rounds
    assert len(longer.rounds) == (count if exchange.state.decided else min(count + 1, MOST_ROUNDS))


def test_every_tactic_always_gives_legal_orders(fights):
    rules = fights.rules
    for index, played in enumerate(fights.rounds):
        state, tactics = played.before, [choice.value for choice in rules.tactics()]
        # Each piece takes each tactic in turn.
        plans = {
            piece.id: {"tactic": tactics[(index + place) % len(tactics)], "leaves_cover": True}
            for place, piece in enumerate(rules.declarers(state))
        }
        for inputs in (played.inputs, Inputs(plans=plans)):
            for piece_id, chosen in choose_orders(rules, state, inputs).items():
                if chosen.orders:
                    assert declaration_problems(rules, state, state.piece(piece_id), chosen.orders) == []


def choices_of(rules, state, inputs, piece_ids):
    chosen = choose_orders(rules, state, inputs)
    return {key: (chosen[key].orders, chosen[key].target) for key in piece_ids}


def with_other_numbers(fights, piece, random):
    """The piece with other figures on its sheet, and looking just as it did."""
    rules = fights.rules
    fields = (rules.sheet_rules(piece) or fights.system.sheets).fields()
    # A unit's siege gear is in plain sight.
    secret = (field for field in fields if field.kind == "number" and not field.key.startswith("gear_"))
    for field in (field for field in secret if field.key in piece.sheet):
        value = piece.sheet[field.key] + random.choice((-2, -1, 1, 2))
        other = replace(piece, sheet=piece.sheet | {field.key: value})
        in_range = (field.minimum or 0) <= value <= (value if field.maximum is None else field.maximum)
        if in_range and (rules.vitals(other).state, rules.is_active(other)) == (
            rules.vitals(piece).state,
            rules.is_active(piece),
        ):
            piece = other
    return piece


def test_an_enemys_secret_numbers_never_change_a_tactics_choice(fights):
    rules, random = fights.rules, Random(0)
    for played in fights.rounds[::2]:
        state = played.before
        for side in {piece.side for piece in state.pieces}:
            own = [piece.id for piece in rules.declarers(state) if piece.side == side]
            pieces = (p if p.side == side else with_other_numbers(fights, p, random) for p in state.pieces)
            other = replace(state, pieces=tuple(pieces))
            assert choices_of(rules, other, played.inputs, own) == choices_of(rules, state, played.inputs, own)


def with_a_lurker(state, players):
    """A copy of one of the GM's pieces hides, in a corner if there is a board."""
    model = next(piece for piece in reversed(state.pieces) if piece.id not in players)
    corner = {SQUARE.key: f"{state.board.width},{state.board.height}"} if state.board else {}
    marks = {HIDDEN.key: True, RANK.key: ORDINARY, **corner}
    return state.with_piece(replace(model, id="unseen", name="Unseen", marks=marks))


def test_a_hidden_foe_never_changes_a_tactics_choice(fights):
    rules = fights.rules
    for played in fights.rounds[::2]:
        state = played.before
        own = [piece.id for piece in rules.declarers(state) if piece.id in fights.players]
        other = with_a_lurker(state, fights.players)
        assert choices_of(rules, other, played.inputs, own) == choices_of(rules, state, played.inputs, own)


def test_a_foe_who_stays_hidden_changes_nothing_that_players_are_told(fights):
    """Until the fight would have been decided, since one that goes on shows that somebody is left."""
    rules = fights.rules
    if not rules.picks_targets:
        pytest.skip("Battles have fog of their own, which tests/engine/war tries.")
    for exchange, dice in fights.exchanges:
        state, inputs = exchange.rounds[0].before, [played.inputs for played in exchange.rounds]
        other = play_exchange(rules, with_a_lurker(state, fights.players), inputs, dice, fights.players, Tempo(3))
        assert len(other.rounds) == len(exchange.rounds)
        if not exchange.state.decided:
            assert other.stop == exchange.stop
            assert story(other) == story(exchange)


def story(exchange):
    return [event.message for event in seen_by(exchange.events, PUBLIC) if not event.minor]
