from web.features import FeaturesConfig


class WebConfig(FeaturesConfig):
    default = True
    name = "web"
    features = ("web",)
