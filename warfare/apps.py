from accounts.discovery import DiscoveringConfig


class WarfareConfig(DiscoveringConfig):
    default = True
    name = "warfare"
