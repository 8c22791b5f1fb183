"""The error that reading, rolling or working out the odds of dice can raise."""

from engine.words import Argument, Message


class DiceError(ValueError):
    """An expression that cannot be rolled. `position` counts characters from 0, where there is a place to blame."""

    def __init__(self, key: str, position: int | None = None, /, **arguments: Argument) -> None:
        self.message = Message(f"dice.{key}", arguments)
        self.position = position
        super().__init__(self.message.say("en"))
