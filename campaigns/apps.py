from accounts.discovery import DiscoveringConfig


class CampaignsConfig(DiscoveringConfig):
    default = True
    name = "campaigns"
