"""One measured number, and the target that it is held against."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str
    at_least: float | None = None
    at_most: float | None = None

    def of(self, subject: str) -> "Figure":
        return replace(self, name=f"{subject}: {self.name}")

    @property
    def target(self) -> str:
        bounds = {}
        if self.at_least is not None:
            bounds[f"≥ {self.at_least:g}"] = self.value >= self.at_least
        if self.at_most is not None:
            bounds[f"≤ {self.at_most:g}"] = self.value <= self.at_most
        verdict = "met" if all(bounds.values()) else "MISSED"
        return f"{' and '.join(bounds)}: {verdict}" if bounds else ""

    def __str__(self) -> str:
        value = f"{self.value:,.0f}" if abs(self.value) >= 100 else f"{self.value:.3g}"
        return f"| {self.name} | {value} {self.unit} | {self.target} |"
