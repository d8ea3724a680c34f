"""Who may see something: everyone, the GMs, or some seats."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Audience:
    seats: frozenset[int] = frozenset()
    gms: bool = False  # it is sent to them too; they can always find it in their log
    public: bool = False

    @classmethod
    def of(cls, *seats: int | None) -> "Audience":
        """These seats and the GMs. None, which is an NPC's seat, is passed over."""
        return cls(frozenset(seat for seat in seats if seat), gms=True)

    @classmethod
    def without_gms(cls, *seats: int | None) -> "Audience":
        return cls(cls.of(*seats).seats)

    def __or__(self, other: "Audience") -> "Audience":
        if self.public or other.public:
            return PUBLIC
        return Audience(self.seats | other.seats, self.gms or other.gms)

    def includes(self, readers: "Audience") -> bool:
        return self.public or (not readers.public and readers.seats <= self.seats)


PUBLIC = Audience(public=True)
GMS_ONLY = Audience(gms=True)
