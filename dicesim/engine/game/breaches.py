"""The ways in which a game breaks its contract as it is played, each with a code."""

import enum


class FaultCode(enum.Enum):
    CRASH = enum.auto()  # an index, a store, a division, or anything else that has no other code
    ENDLESS = enum.auto()
    BAD_DECISION = enum.auto()  # no such seat, or no legal move
    BAD_OUTCOME = enum.auto()
    ILLEGAL_MOVE = enum.auto()


class Breach(ValueError):  # noqa: N818
    """`part` names the designer's function at fault, where no line of theirs is running."""

    def __init__(self, code: FaultCode, part: str, cause: str) -> None:
        super().__init__(cause)
        self.code, self.part = code, part


class BadOutcome(Breach):
    def __init__(self, cause: str) -> None:
        super().__init__(FaultCode.BAD_OUTCOME, "result", cause)
