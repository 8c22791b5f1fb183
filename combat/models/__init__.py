from combat.models.encounters import Combatant, Encounter
from combat.models.rounds import Amendment, Declaration, Round, RoundResult

__all__ = ["Amendment", "Combatant", "Declaration", "Encounter", "Round", "RoundResult"]
