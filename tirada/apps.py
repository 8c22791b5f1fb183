from web.features import FeaturesConfig


class TiradaConfig(FeaturesConfig):
    default = True
    name = "tirada"
    features = ("tirada",)
