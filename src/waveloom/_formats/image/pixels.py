"""Picture files as pixels."""

import io
import warnings
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from ..._errors import BadInput, within
from ..._model.limits import MAX_PIXELS
from ..._model.tiles import Pixels
from ..files import checked

SUFFIXES = (".png", ".gif", ".bmp", ".jpg", ".jpeg", ".webp", ".tga", ".tif", ".tiff")
_KINDS = ("PNG", "GIF", "BMP", "JPEG", "WEBP", "TGA", "TIFF")
_MOST_PIXELS = 2 * MAX_PIXELS


def read_picture(source: Path | io.BytesIO, most_pixels: int) -> Image.Image:
    file = checked(source) if isinstance(source, Path) else source
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(file, formats=_KINDS) as image:
            if image.width * image.height > most_pixels:
                raise Image.DecompressionBombError
            return ImageOps.exif_transpose(image)
    except Image.DecompressionBombError:
        advice = "Scale it down or crop it; a photograph also needs --colors."
        raise BadInput(f"it has more than the limit of {most_pixels:,} pixels. {advice}") from None
    except (OSError, SyntaxError, ValueError) as error:
        raise BadInput(f"it is damaged or not a picture ({error}). Save it again as a PNG.") from None


def is_deep_grey(image: Image.Image) -> bool:
    return image.mode.startswith("I")


def pixels_of(image: Image.Image) -> Pixels:
    if is_deep_grey(image):  # Pillow would clip it
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    pixels = np.array(image.convert("RGBA"))
    pixels[pixels[..., 3] == 0] = 0
    return pixels


def read_pixels(path: Path) -> Pixels:
    return pixels_of(read_picture(path, MAX_PIXELS))


class Pictures:
    """The pictures of one source. Each is read once. A tiny file can hold millions of pixels, so they share a limit."""

    def __init__(self) -> None:
        self._read: dict[tuple[Path, str | None], Pixels] = {}
        self._pixels = 0

    def get(self, path: Path, colour_key: str | None = None) -> Pixels:
        if (path, colour_key) not in self._read:
            with within(path):
                pixels = read_pixels(path)
            self.count(*pixels.shape[:2])
            if colour_key:
                pixels[(pixels == (*bytes.fromhex(colour_key[-6:]), 255)).all(axis=2)] = 0
            self._read[path, colour_key] = pixels
        return self._read[path, colour_key]

    def count(self, height: int, width: int) -> None:
        self._pixels += height * width
        if self._pixels > _MOST_PIXELS:
            raise BadInput(f"its tiles have over {_MOST_PIXELS:,} pixels in all. Use fewer or smaller tiles.")
