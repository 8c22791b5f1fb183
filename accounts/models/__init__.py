"""The models of accounts. Those that most code needs can be imported from here."""

from accounts.models.ids import Identified, random_id
from accounts.models.users import User

__all__ = ["Identified", "User", "random_id"]
