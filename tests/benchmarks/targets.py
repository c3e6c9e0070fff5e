"""What a row has to reach. `judge` takes the results of the window, the peer and the floor."""

from dataclasses import dataclass


@dataclass(frozen=True)
class FasterThanPeer:
    times: float

    def judge(self, ours, peer, floor):
        return f"{self.times:g}× faster", peer.seconds / ours.seconds >= self.times


@dataclass(frozen=True)
class NearFloor:
    times: float

    def judge(self, ours, peer, floor):
        return f"{self.times:g}× the floor", ours.seconds / floor.seconds <= self.times


@dataclass(frozen=True)
class Within:
    milliseconds: int

    def judge(self, ours, peer, floor):
        return f"{self.milliseconds:,} ms", ours.seconds * 1000 <= self.milliseconds


@dataclass(frozen=True)
class NoStallOver:
    milliseconds: int

    def judge(self, ours, peer, floor):
        return f"stall {self.milliseconds} ms", ours.stall * 1000 <= self.milliseconds


@dataclass(frozen=True)
class Under:
    megabytes: int

    def judge(self, ours, peer, floor):
        return f"{self.megabytes} MB", ours.megabytes < self.megabytes
