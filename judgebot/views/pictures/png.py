"""Turns a picture into a PNG small enough for mail."""

from io import BytesIO
from pathlib import Path

import resvg_py
from PIL import Image

from judgebot.views.pictures.scene import Scene
from judgebot.views.pictures.svg import draw_svg

FONTS = Path(__file__).with_name("fonts")

LARGEST = 180_000
"""In bytes. Base64 makes this just under 250 KB."""


def draw_png(scene: Scene) -> bytes:
    # Without a font of its own, resvg silently drops all text on a machine that has none.
    fonts = [str(path) for path in sorted(FONTS.glob("*.ttf"))]
    full = resvg_py.svg_to_bytes(svg_string=draw_svg(scene), font_files=fonts, skip_system_fonts=True)
    image = Image.open(BytesIO(full)).quantize(128, Image.Quantize.FASTOCTREE)
    output = BytesIO()
    image.save(output, "PNG")
    return output.getvalue()
