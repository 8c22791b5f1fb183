"""Sistema D10, in Spanish: a fight on a board in its second round, with an archer whom the players have not seen."""

import io
import random

from django.core.files.base import ContentFile
from PIL import Image, ImageDraw

from campaigns.appearance.actions import set_accent
from campaigns.members.actions.personas import update_persona
from campaigns.models import Persona, Scene
from campaigns.models.campaigns import Accent
from campaigns.scenes.actions.scenes import create_scene
from combat.actions.changing import reloaded
from combat.actions.declaring import declare
from combat.actions.roster import Entry, start_fight
from combat.board.actions import arrange, set_backdrop
from engine.board import Board, Square
from engine.rounds.inputs import Order
from engine.values import Values
from tirada.demo.table import Game, Table

BOARD = Board(width=14, height=9, metres=2)
BRUNA: Values = {
    "concept": "Sargento licenciada sin paga",
    "vigor": 4,
    "dexterity": 3,
    "constitution": 3,
    "weapons_level": 2,
    "armour_level": 1,
    "skills": (
        {"skill": "defensive_fighter", "bought": "soldier", "level": 2},
        {"skill": "quick_draw", "bought": "soldier", "level": 2},
        {"skill": "martial_arts", "bought": "soldier", "level": 1},
        {"skill": "blind_fighting", "bought": "soldier", "level": 0},
        {"skill": "intimidate", "bought": "soldier", "level": 0},
    ),
    "weapons": ({"key": "espada", "item": "long_sword", "ready": True}, {"key": "ballesta", "item": "light_crossbow"}),
    "armours": ({"key": "coleto", "item": "light_armour", "ready": True},),
    "shields": ({"key": "rodela", "item": "light_shield", "ready": True},),
    "gear": ({"key": "pagare", "item": "Un pagaré del rey, vencido", "bulk": "tiny", "quantity": 1},),
    "order_second": 1,
    "order_hero_defence": "hurt",
}
TEO: Values = {
    "concept": "Farero de un faro apagado",
    "dexterity": 3,
    "constitution": 3,
    "charisma": 4,
    "weapons_level": 1,
    "skills": (
        {"skill": "finesse_fighter", "bought": "single", "level": 1},
        {"skill": "healing", "bought": "single", "level": 0},
    ),
    "powers": ({"key": "fuego", "power": "fire", "level": 2},),
    "weapons": ({"key": "estoque", "item": "rapier", "ready": True},),
    "gear": ({"key": "farol", "item": "El farol con la última llama", "bulk": "medium", "quantity": 1},),
    "order_absent": "cast",
}
TOLLMAN: Values = {
    "development": 29,
    "size": "large",
    "vigor": 3,
    "constitution": 5,
    "weapons": ({"key": "tranca", "item": "club", "ready": True},),
}
GUARD: Values = {
    "development": 9,
    "vigor": 2,
    "constitution": 2,
    "weapons": ({"key": "navaja", "item": "pocketknife", "ready": True},),
}
ARCHER: Values = {"dexterity": 3, "weapons_level": 1, "weapons": ({"key": "arco", "item": "short_bow", "ready": True},)}


def build(table: Table) -> None:
    game = table.campaign(
        "La última llama",
        "d10",
        "es",
        "El Gremio de la Sal apagó los siete faros de la costa, y desde entonces cobra por cada naufragio. Queda una "
        "llama del último. Cabe en un farol, y hay cuarenta leguas hasta Cabo Viuda.",
        {"starting_development": 45, "currency": "Reales"},
    )
    set_accent(game.gm, Accent.TEAL)
    bruna = game.character(
        table.one, "Bruna Salcedo", "Veinte años de servicio y un pagaré que nadie le acepta.", BRUNA
    )
    teo = game.character(table.two, "Teo Candil", "No ha dormido una noche entera desde que lleva el farol.", TEO)
    tollman = game.character(None, "Maese Tranca", "Dicen que el puente lo construyeron a su alrededor.", TOLLMAN)
    guard = game.character(None, "Salinero", "Cobra en sal, y con retraso.", GUARD)
    archer = game.character(None, "La Garza", "Puede pasar horas sin moverse entre los juncos.", ARCHER, hidden=True)
    update_persona(game.gm, archer, gm_notes="Le pagan por acertar al farol. Su padre se ahogó frente a Cabo Viuda.")

    scene = create_scene(game.gm, title="El puente de las salinas", description="Anochece, y está subiendo la marea.")
    _arrival(game, scene, bruna, teo)
    entries = [
        Entry(bruna, "party"),
        Entry(teo, "party"),
        Entry(tollman, "foes"),
        Entry(guard, "foes", copies=2),
        Entry(archer, "foes", hidden=True),
    ]
    fight = start_fight(game.gm, scene, "El peaje", entries)
    sergeant, keeper, giant, heron = (game.piece(fight, name) for name in ("Bruna", "Teo", "Maese Tranca", "La Garza"))
    first, second = (game.piece(fight, "Salinero", index) for index in (0, 1))
    squares = {sergeant: (6, 5), keeper: (6, 4), giant: (7, 5), first: (13, 4), second: (13, 6), heron: (11, 8)}
    arrange(game.gm, fight, BOARD, {piece: Square(*at) for piece, at in squares.items()})
    set_backdrop(game.gm, fight, _map())

    story = (
        "Bruna dobla el pagaré por sus pliegues de siempre y se lo guarda en el pecho.\n\n"
        "—Como en la venta, Teo: tú arriba, yo a las rodillas. Y esta vez no le pidas perdón."
    )
    together = Order("joint", {"partner": keeper, "target": giant, "lead": True})
    declare(game.viewer(table.one), fight, sergeant, (together,), story)
    story = (
        "—Perdón —dice Teo, y lanza la estocada.\n\nCon la otra mano abre un dedo la portezuela del farol. La llama, "
        "que durante trescientos años se vio desde doce millas, se asoma a ver quién la molesta."
    )
    flame = Order("power_harm", {"power": "fire", "level": 1, "targets": ({"target": giant},)})
    declare(
        game.viewer(table.two), fight, keeper, (Order("joint", {"partner": sergeant, "target": giant}), flame), story
    )
    game.resolve(fight)
    if keeper in reloaded(fight).declarers:
        story = "Ha menguado. Muy poco, pero Teo la conoce. Se pone de espaldas al viento y la tapa con el capote."
        declare(game.viewer(table.two), fight, keeper, (Order("hold"),), story)


def _arrival(game: Game, scene: Scene, bruna: Persona, teo: Persona) -> None:
    game.say(
        scene,
        None,
        "Las salinas guardan la luz un rato más que el cielo, y por eso veis el puente mucho antes de llegar: doce "
        "varas de tablones sobre un caño negro, una caseta y un cartel con las tarifas. *Persona, un real. Bestia, "
        "dos. Lumbre, prohibida.*\n\nLo que habíais tomado por un montón de sacos se pone en pie, y tarda en acabar.",
    )
    game.say(
        scene,
        bruna,
        "—Dos personas y ninguna bestia, aunque eso va por días. —Le tiende el pagaré, con el sello hacia arriba—. "
        "Cóbrese de aquí. Es del rey; si no le parece bueno, dígamelo despacio, que quiero acordarme. "
        "[[Intimidar vs 10]]",
        "Me pongo delante de Teo, a ver si no se fija en el capote.",
    )
    game.say(
        scene,
        teo,
        "Teo procura tener cara de hombre que no lleva nada encendido debajo de la ropa. Huele un poco a lana "
        "tostada. [private]Esta mañana la llama se ha inclinado hacia el norte sin que hubiera viento. No se lo ha "
        "dicho a Bruna: al norte no está Cabo Viuda.[/private]",
    )
    game.say(
        scene,
        None,
        "Maese Tranca no mira el papel. Mira el suelo, donde Bruna tiene dos sombras.\n\n—Lumbre —dice, casi con "
        "pena, y descuelga el madero que le da nombre. De la caseta salen dos salineros limpiándose la boca. "
        "[private=Bruna]En los juncos de la otra orilla han dejado de cantar las ranas.[/private]",
    )


def _map() -> "ContentFile[bytes]":
    """Draw the backdrop: salt pans, a tidal creek with reeds, the road, the bridge and the toll house."""
    side, scatter = 80, random.Random(7)
    image = Image.new("RGB", (BOARD.width * side, BOARD.height * side), "#ddd0ab")
    pen = ImageDraw.Draw(image)

    def block(left: float, top: float, right: float, bottom: float, fill: str, edge: str | None = None) -> None:
        pen.rounded_rectangle(
            [n * side for n in (left, top, right, bottom)], radius=8, fill=fill, outline=edge, width=4
        )

    for left, top in ((0.3, 0.3), (2.5, 0.3), (0.3, 6.7), (2.5, 6.7)):
        block(left, top, left + 2, top + 2, "#f4ece8", "#b9a888")
    block(-1, 3.2, 15, 5.8, "#c9b488")
    for margin, colour in ((0.35, "#a8a37c"), (0, "#6f98a6"), (-0.8, "#5d8797")):
        banks = [(5.3 - margin + (0.25 if y % 3 == 1 else 0), y) for y in range(10)]
        banks += [(8.7 + margin - (0.25 if y % 4 == 2 else 0), y) for y in range(9, -1, -1)]
        pen.polygon([(x * side, y * side) for x, y in banks], colour)
    for plank in range(15):
        block(4.75 + plank * 0.3, 3, 5.05 + plank * 0.3, 6, scatter.choice(("#b08a58", "#a67f4f")), "#75552f")
    for top in (2.9, 5.95):
        block(4.6, top, 9.4, top + 0.15, "#5c4022")
    block(11, 0.6, 13.6, 2.7, "#b5674a", "#6e3a28")
    block(11, 1.6, 13.6, 1.7, "#6e3a28")
    for _reed in range(260):
        x, y = scatter.uniform(9, 12.5) * side, scatter.uniform(6.8, 9.2) * side
        pen.line([x, y, x + scatter.uniform(-9, 9), y - 28], scatter.choice(("#6d8447", "#87975a")), width=3)
    content = io.BytesIO()
    image.save(content, "PNG")
    return ContentFile(content.getvalue())
