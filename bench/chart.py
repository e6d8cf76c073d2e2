"""Draws sixma beside its peers as SVG: one panel of bars for each kind of work, each on a linear scale."""

from __future__ import annotations

from dataclasses import dataclass
from html import escape

PANEL_WIDTH = 290
LABEL_WIDTH = 112
LONGEST_BAR = 160
ROW = 20
TOP = 58
MOST_PEERS = 4


@dataclass(frozen=True)
class Panel:
    work: str
    own: float
    peers: dict[str, float]


def short(rate: float) -> str:
    return f"{rate / 1e6:.3g} M" if rate >= 999_500 else f"{rate / 1e3:.3g} k"


def text(x: float, y: float, words: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {attributes}>{escape(words)}</text>'


def panel_parts(panel: Panel, left: int) -> list[str]:
    peers = sorted(panel.peers.items(), key=lambda item: -item[1])[:MOST_PEERS]
    ratio = panel.own / peers[0][1]
    heading = f"{panel.work}: {ratio:.{int(ratio < 20)}f}×"
    parts = [text(left, TOP - 10, heading, 'font-weight="bold" font-size="13"')]
    start = left + LABEL_WIDTH
    for row, (name, rate) in enumerate([("sixma", panel.own), *peers]):
        top = TOP + row * ROW
        width = max(1, LONGEST_BAR * rate / max(panel.own, peers[0][1]))
        colour = "#1f6feb" if row == 0 else "#8c959f"
        parts.append(text(start - 6, top + 12, name, 'text-anchor="end"'))
        parts.append(f'<rect x="{start}" y="{top}" width="{width:.1f}" height="16" fill="{colour}"/>')
        if width > LONGEST_BAR / 2:
            parts.append(text(start + width - 5, top + 12, short(rate), 'text-anchor="end" fill="#fff"'))
        else:
            parts.append(text(start + width + 5, top + 12, short(rate)))
    return parts


def draw(title: str, footnote: str, panels: list[Panel]) -> str:
    width, height = PANEL_WIDTH * len(panels) + 8, TOP + (MOST_PEERS + 1) * ROW + 26
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}"'
        ' font-family="sans-serif" font-size="11" fill="#1f2328">',
        f'<rect width="{width}" height="{height}" rx="6" fill="#fff"/>',
        text(12, 22, title, 'font-size="13"'),
        text(12, height - 9, footnote, 'fill="#57606a"'),
    ]
    for number, panel in enumerate(panels):
        parts += panel_parts(panel, 12 + number * PANEL_WIDTH)
    return "\n".join([*parts, "</svg>\n"])
