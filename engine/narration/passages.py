"""Lays a fight's beats out in paragraphs, and closes on how things stand."""

from collections.abc import Iterator, Sequence

from engine.contract.story import Figure, Paragraph, Sentence, Story
from engine.narration.fights import Beat, beats_of

# Not counting the closing one.
MOST_PARAGRAPHS = 5
_SENTENCES_A_PARAGRAPH = 4
_BADLY_HURT = 3
# More foes than this are counted and not named.
_NAMED = 3


def plan_fight(story: Story) -> list[Paragraph]:
    paragraphs = lay_out(beats_of(story))
    told = {name for paragraph in paragraphs for sentence in paragraph for name in sentence.names}
    return [*paragraphs, list(_closing(story, told))]


def lay_out(beats: Sequence[Beat]) -> list[Paragraph]:
    """Put beats, given in order of time, into paragraphs that each follow a clash."""
    return _paragraphs(_by_clash(beats))


def _by_clash(beats: Sequence[Beat]) -> Iterator[Beat]:
    """Follow each beat with the one that shares the most figures with it, among those whose causes have been told."""
    waiting, last = list(beats), frozenset[str]()
    while waiting:
        ready = (beat for index, beat in enumerate(waiting) if not any(_must_precede(e, beat) for e in waiting[:index]))
        chosen = max(ready, key=lambda beat: len(beat.sentence.names & last))
        waiting.remove(chosen)
        last = chosen.sentence.names
        yield chosen


def _must_precede(earlier: Beat, later: Beat) -> bool:
    if earlier.is_turn or later.is_turn or not (earlier.sentence.names and later.sentence.names):
        return True
    return (earlier.keeps_order or later.keeps_order) and bool(earlier.sentence.names & later.sentence.names)


def _paragraphs(beats: Iterator[Beat]) -> list[Paragraph]:
    """A new paragraph begins where the story moves to other figures, or the tide turns."""
    paragraphs: list[Paragraph] = []
    previous: Beat | None = None
    for beat in beats:
        sentence = beat.sentence
        if previous is None or _changes_subject(previous, beat, paragraphs[-1]):
            paragraphs.append([])
        elif beat.as_answer and _answers(previous, beat):
            sentence = beat.as_answer
        paragraphs[-1] += (sentence, *beat.flourishes)
        previous = beat
    while len(paragraphs) > 1 and (len(paragraphs) > MOST_PARAGRAPHS or min(map(len, paragraphs)) < 2):
        shortest = min(range(len(paragraphs) - 1), key=lambda at: len(paragraphs[at]) + len(paragraphs[at + 1]))
        paragraphs[shortest] += paragraphs.pop(shortest + 1)
    return paragraphs


def _changes_subject(previous: Beat, beat: Beat, paragraph: Paragraph) -> bool:
    if previous.is_turn or beat.is_turn:
        return previous.is_turn != beat.is_turn
    if beat.as_answer and _answers(previous, beat):
        return False
    return len(paragraph) >= _SENTENCES_A_PARAGRAPH or not previous.sentence.names & beat.sentence.names


def _answers(previous: Beat, beat: Beat) -> bool:
    one, other = previous.sentence.subjects, beat.sentence.subjects
    turned_round = (one.get("a"), one.get("b")) == (other.get("b"), other.get("a"))
    return turned_round and previous.as_answer is not None and previous.time < beat.time and not previous.flourishes


def _closing(story: Story, told: set[str]) -> Iterator[Sentence]:
    """Say who is in danger, who is down, and whom there is left to fight. Nobody's character goes unmentioned."""
    figures = list(story.figures.values())
    players = [figure for figure in figures if figure.is_player]
    own_sides = {figure.side for figure in players}
    foes = [figure for figure in figures if figure.standing and figure.side not in own_sides]
    failing = [figure for figure in players if figure.standing and figure.hurt >= _BADLY_HURT]
    down = [figure for figure in players if not figure.standing and not figure.gone]
    unsung = [figure for figure in players if figure.standing and figure.name not in told and figure not in failing]
    if story.decided:
        yield from _outcome(story, own_sides, [figure for figure in figures if figure.standing])
    yield from _about(f"end-{'worn' if story.decided else 'failing'}", failing)
    yield from _about("end-down", [figure for figure in down if not figure.was_standing or story.decided])
    yield from _about("end-unhurt" if story.decided else "end-ready", unsung)
    if story.decided or not players:
        return
    tottering = [foe for foe in foes if foe.hurt >= _BADLY_HURT]
    if len(foes) == 1 == sum(figure.side not in own_sides for figure in figures):
        yield from _about("end-tottering" if tottering else "end-lone", foes)
    elif len(foes) == 1:
        yield from _about("end-last-tottering" if tottering else "end-last", foes)
    elif foes:
        yield from _about("end-foes" if len(foes) <= _NAMED else "end-crowd", foes)
        yield from _about("end-tottering", tottering[:_NAMED])
    else:
        yield Sentence(("end-no-foe",))


def _outcome(story: Story, own_sides: set[str], standing: list[Figure]) -> Iterator[Sentence]:
    if not story.winner:
        yield Sentence(("end-nobody",))
    elif own_sides and story.winner not in own_sides:
        yield Sentence(("end-lost",))
    else:
        yield Sentence(("end-won",), {"a": tuple(standing)} if 0 < len(standing) <= _NAMED else {})


def _about(kind: str, figures: Sequence[Figure]) -> Iterator[Sentence]:
    if figures:
        yield Sentence((kind,), {"a": tuple(figures)})
