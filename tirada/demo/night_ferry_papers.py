"""The library of The Night Ferry: a lore page with a secret in it, a handout for one player, and a private note."""

from campaigns.library.actions import HandoutContents, save_handout, save_note
from campaigns.models import Campaign
from campaigns.models.handouts import HandoutKind
from tirada.demo.table import Game, Table

SHIP = """Built at Ferrol in 1961, and twice sold since. She carries 412 passengers, 90 cars and a crew of 38.

* **Boat deck:** the bridge, the wireless room and six lifeboats, of which five are ever inspected.
* **Saloon deck:** the bar, the purser's office and cabins 1 to 40.
* **Car deck:** locked while she is at sea. Forward of it lies the chain locker.

[private=Inés]You dived on her hull last winter. She has one more sea door than her plans show.[/private]"""

POSTCARD = """A tinted view of the harbour at Santander, postmarked the morning he sailed.

> Nesi: they have given me cabin 14, though I paid for a deck chair. The purser says that it is all in the books.
> Keep my place at the table. *Mikel*"""


def build(table: Table) -> None:
    game = Game(table, Campaign.objects.get(name="The Night Ferry"))
    ines = game.campaign.personas.get(player=table.one)
    save_handout(game.gm, HandoutContents("The Santa Clara", SHIP, readers=None, kind=HandoutKind.LORE))
    save_handout(game.gm, HandoutContents("Mikel's last postcard", POSTCARD, readers=[ines.id]))
    save_handout(
        game.gm, HandoutContents("A page from the purser's book", "*Embarked: 311. Landed: 310. Carried over: 1.*")
    )
    save_note(game.viewer(table.one), "Whom to trust", "Marlow has cabin 14. So did Mikel. Say nothing yet.")
