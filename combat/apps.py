from accounts.discovery import DiscoveringConfig


class CombatConfig(DiscoveringConfig):
    default = True
    name = "combat"
