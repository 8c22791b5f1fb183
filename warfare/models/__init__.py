from warfare.models.battles import Army, Battle, Lieutenant
from warfare.models.houses import House, LedgerEntry

__all__ = ["Army", "Battle", "House", "LedgerEntry", "Lieutenant"]
