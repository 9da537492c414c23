"""The work of one attempt. It is counted, never timed, so a slow machine gives the same verdict."""

from dataclasses import dataclass


class OutOfWorkError(Exception):
    """Unwinds to the nearest `Prover.within`."""


@dataclass(slots=True)
class Budget:
    """Apart from the prover, so that what spends work need not refer back to it and can be freed at once."""

    ceiling: float
    spent: float = 0.0

    def spend(self, work: float) -> None:
        self.spent += work
        if self.spent > self.ceiling:
            raise OutOfWorkError
