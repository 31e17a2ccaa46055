"""The picture of the scaling benchmark."""

import math

LEFT, RIGHT, TOP, BOTTOM = 50, 420, 40, 240
GREY, BLUE = "#666", "#1a5fb4"


def plot(rates: dict[int, float]) -> str:
    """An SVG of matches a second by slots, beside the line that one slot's rate would give."""
    most = max(rates)
    linear = most * rates[1]
    highest = 2 * math.ceil(max(linear, *rates.values()) / 2)

    def x(slots: float) -> int:
        return round(LEFT + (RIGHT - LEFT) * slots / most)

    def y(rate: float) -> int:
        return round(BOTTOM - (BOTTOM - TOP) * rate / highest)

    points = " ".join(f"{x(slots)},{y(rate)}" for slots, rate in rates.items())
    ticks = range(0, highest + 1, 2)
    shapes = [
        "<title>Matches a second, by the number of slots</title>",
        '<rect width="100%" height="100%" fill="white"/>',
        *(f'<path d="M{LEFT} {y(rate)}H{RIGHT}" stroke="#ddd"/>' for rate in ticks),
        *(_text(LEFT - 8, y(rate) + 4, str(rate), anchor="end") for rate in ticks),
        *(_text(x(slots), BOTTOM + 18, str(slots), anchor="middle") for slots in rates),
        _text(LEFT - 22, TOP - 16, "matches a second"),
        _text(x(most / 2), BOTTOM + 38, "slots", anchor="middle"),
        f'<path d="M{x(0)} {y(0)}L{RIGHT} {y(linear)}" stroke="{GREY}" stroke-dasharray="5"/>',
        f'<polyline points="{points}" fill="none" stroke="{BLUE}" stroke-width="2"/>',
        *(f'<circle cx="{x(n)}" cy="{y(rate)}" r="4" fill="{BLUE}"/>' for n, rate in rates.items()),
        _text(RIGHT + 10, y(linear) - 4, "linear"),
        _text(RIGHT + 10, y(min(rates[most], linear)) + 14, f"{rates[most] / linear:.0%}", BLUE),
    ]
    frame = 'xmlns="http://www.w3.org/2000/svg" width="480" height="290" viewBox="0 0 480 290"'
    return "\n".join(
        [f'<svg {frame} font-family="sans-serif" font-size="13">', *shapes, "</svg>\n"]
    )


def _text(x: int, y: int, words: str, colour: str = GREY, *, anchor: str = "start") -> str:
    return f'<text x="{x}" y="{y}" fill="{colour}" text-anchor="{anchor}">{words}</text>'
