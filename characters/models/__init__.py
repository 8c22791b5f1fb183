from characters.models.calls import CheckAnswer, CheckCall
from characters.models.sheets import Sheet, SheetChange

__all__ = ["CheckAnswer", "CheckCall", "Sheet", "SheetChange"]
