"""Picture files as pixels."""

import warnings
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from ..._errors import BadInput
from ..._model.limits import MAX_PIXELS
from ..._model.tiles import Pixels
from ..files import checked

SUFFIXES = (".png", ".gif", ".bmp", ".jpg", ".jpeg", ".webp", ".tga", ".tif", ".tiff")
_KINDS = ("PNG", "GIF", "BMP", "JPEG", "WEBP", "TGA", "TIFF")


def read_picture(path: Path, most_pixels: int) -> Image.Image:
    checked(path)
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=_KINDS) as image:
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
