"""Runs anything that takes dice over every way that they can fall."""


class _Branch(Exception):
    pass


class _Path:
    def __init__(self, faces):
        self.faces = iter(faces)

    def draw(self, low, high):
        if (face := next(self.faces, None)) is None:
            raise _Branch(range(low, high + 1))
        return face


def every_way(throw, rarest=0.0):
    """Yield each result with its chance. Runs of dice less likely than `rarest` are left out."""
    waiting = [((), 1.0)]
    while waiting:
        faces, chance = waiting.pop()
        try:
            yield chance, throw(_Path(faces))
        except _Branch as branch:
            (sides,) = branch.args
            if chance / len(sides) >= rarest:
                waiting += [((*faces, face), chance / len(sides)) for face in sides]
