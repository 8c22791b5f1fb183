from accounts.discovery import DiscoveringConfig


class CharactersConfig(DiscoveringConfig):
    default = True
    name = "characters"
