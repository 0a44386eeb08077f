"""Materials are copied with their textures, samplers and images. Only the base colour is decoded, for pictures."""

import functools
import io
import json
import math
from typing import Any

import numpy as np
from PIL import Image

from ..._errors import BadInput, within
from ..._model.limits import MAX_FILE_BYTES, MAX_PIXELS
from ..._model.solids import Floats, Material, Resource, Texture, Wrap
from ..._model.tiles import Pixels
from ..image import Pictures, png, read_picture
from .asset import Asset, in_range

_PNG, _JPEG = b"\x89PNG", b"\xff\xd8\xff"
_WRAPS: dict[int, Wrap] = {10497: "repeat", 33071: "clamp", 33648: "mirror"}


def is_copied(extension: str) -> bool:
    """These refer to nothing but textures. Others may hold indices, which would be wrong in another file."""
    return extension.startswith("KHR_materials_") or extension == "KHR_texture_transform"


class Store:
    """What the materials of one tile set keep in memory. Equal images are kept and decoded once."""

    def __init__(self) -> None:
        self._spare, self._kept = MAX_FILE_BYTES, dict[bytes, bytes]()
        self._pictures, self._pixels = Pictures(), dict[bytes, Pixels]()

    def keep(self, content: bytes) -> bytes:
        if content not in self._kept:
            self._spare -= len(content)
            if self._spare < 0:
                raise BadInput(f"the tiles have over {MAX_FILE_BYTES:,} bytes of materials in all. Use smaller images.")
        return self._kept.setdefault(content, content)

    def pixels(self, content: bytes) -> Pixels:
        if content not in self._pixels:
            with within("its texture"):
                picture = read_picture(io.BytesIO(content), MAX_PIXELS)
            self._pictures.count(picture.height, picture.width)
            self._pixels[content] = np.asarray(picture.convert("RGBA"))
        return self._pixels[content]


class Materials:
    """Those of one file, by index."""

    def __init__(self, asset: Asset, store: Store) -> None:
        self._asset, self._store, self._required = asset, store, set(asset.json.get("extensionsRequired", ()))
        self.get = functools.cache(self._material)
        self._texture_at, self._image_at = functools.cache(self._texture), functools.cache(self._image)

    def _material(self, index: int) -> Material:
        given, used = self._asset.entry("materials", index), set[str]()
        self._store.keep(json.dumps(given, allow_nan=False).encode())
        entry = self._copied(given, used)
        resource = Resource("materials", entry, used=frozenset(used), required=frozenset(used & self._required))
        if glossy := entry.get("extensions", {}).get("KHR_materials_pbrSpecularGlossiness"):
            factor, texture = glossy.get("diffuseFactor"), glossy.get("diffuseTexture")
        else:
            metallic = entry.get("pbrMetallicRoughness", {})
            factor, texture = metallic.get("baseColorFactor"), metallic.get("baseColorTexture")
        cutoffs = {"OPAQUE": 0, "MASK": entry.get("alphaCutoff", 0.5), "BLEND": 1 / 255}
        return Material(
            resource,
            tuple(_numbers(factor or [1, 1, 1, 1], 4)),
            self._base_texture(texture) if texture else None,
            float(cutoffs[entry.get("alphaMode", "OPAQUE")]),
        )

    def _copied(self, given: dict[str, Any], used: set[str]) -> dict[str, Any]:
        """With each texture in place of its index. The extensions that it keeps are added to `used`."""
        entry: dict[str, Any] = {}
        for key, value in given.items():
            if key == "extensions":
                if kept := {name: self._copied(body, used) for name, body in value.items() if is_copied(name)}:
                    entry[key] = kept
                    used.update(kept)
            elif key.endswith("Texture"):
                entry[key] = self._copied(value, used) | {"index": self._texture_at(value["index"])}
            else:
                entry[key] = self._copied(value, used) if key == "pbrMetallicRoughness" else value
        return entry

    def _texture(self, index: int) -> Resource:
        given = self._asset.entry("textures", index)
        source = given["source"] if "source" in given else given["extensions"]["EXT_texture_webp"]["source"]
        entry = _named(given) | {"source": self._image_at(source)}
        if "sampler" in given:
            sampler = self._asset.entry("samplers", given["sampler"])
            modes = {key: int(sampler[key]) for key in ("magFilter", "minFilter", "wrapS", "wrapT") if key in sampler}
            entry["sampler"] = Resource("samplers", _named(sampler) | modes)
        return Resource("textures", entry)

    def _image(self, index: int) -> Resource:
        content = self._store.keep(self._asset.image(index))
        if not content.startswith((_PNG, _JPEG)):  # the only kinds that every engine reads
            content = self._store.keep(png(Image.fromarray(self._store.pixels(content))))
        kind = "image/png" if content.startswith(_PNG) else "image/jpeg"
        return Resource("images", _named(self._asset.entry("images", index)) | {"mimeType": kind}, content)

    def _base_texture(self, use: dict[str, Any]) -> Texture:
        texture, transform = use["index"].entry, use.get("extensions", {}).get("KHR_texture_transform", {})
        sampler = texture["sampler"].entry if "sampler" in texture else {}
        cos, sin = math.cos(transform.get("rotation", 0)), math.sin(transform.get("rotation", 0))
        return Texture(
            self._store.pixels(texture["source"].content),
            f"TEXCOORD_{transform.get('texCoord', use.get('texCoord', 0))}",
            np.array([[cos, sin], [-sin, cos]]) * _numbers(transform.get("scale", [1, 1]), 2),
            _numbers(transform.get("offset", [0, 0]), 2),
            (_WRAPS[sampler.get("wrapS", 10497)], _WRAPS[sampler.get("wrapT", 10497)]),
        )


def _named(given: dict[str, Any]) -> dict[str, Any]:
    return {"name": given["name"]} if isinstance(given.get("name"), str) else {}


def _numbers(given: Any, count: int) -> Floats:
    return in_range(np.array(given, float).reshape(count))
