"""What the lab notes in a saved run about the lesson that it was made in."""

from typing import Any, NamedTuple, Self


class Origin(NamedTuple):
    title: str
    stage: int

    def as_notes(self) -> dict[str, Any]:
        return {"lesson": self.title, "stage": self.stage}

    @classmethod
    def in_notes(cls, notes: Any) -> Self | None:
        match notes:
            case {"lesson": str(title), "stage": int(stage)}:
                return cls(title, stage)
        return None
