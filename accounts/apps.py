from accounts.discovery import DiscoveringConfig


class AccountsConfig(DiscoveringConfig):
    default = True
    name = "accounts"
