"""The models of every feature of campaigns. Those that most code needs can be imported from here."""

from campaigns.models.campaigns import Campaign, Invite, Membership, Role
from campaigns.models.personas import Persona
from campaigns.models.pictures import Picture
from campaigns.models.posts import Post, Revision, Voice
from campaigns.models.rolls import LoggedRoll
from campaigns.models.scenes import CastMember, ReadMark, Scene

__all__ = [
    "Campaign",
    "CastMember",
    "Invite",
    "LoggedRoll",
    "Membership",
    "Persona",
    "Picture",
    "Post",
    "ReadMark",
    "Revision",
    "Role",
    "Scene",
    "Voice",
]
