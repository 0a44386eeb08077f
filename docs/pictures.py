"""Makes docs/pictures from the built-in examples and the manual's own recipes. studio.png is a screenshot."""

import re
import tempfile
import tomllib
from pathlib import Path

from PIL import Image, ImageDraw

import waveloom
from waveloom._recipe.examples import examples
from waveloom._render.picture import draw
from waveloom._render.stamps import stamps

PAGE = Path(__file__).with_name("constraints.md")
PICTURES = PAGE.with_name("pictures")
BLOCK = re.compile(
    r"```toml\n(?P<recipe># (?P<example>\w+)\n[^`]*)```\n\n"
    r"(?:!\[.*\]\(pictures/(?P<picture>.*)\)|```text\n(?P<message>[^`]*)```)"
)
GALLERY = (
    ("dungeon", "hamlet", "town"),
    ("village", "cave", "building"),
    ("islands", "maze", "blossom"),
    ("crypt", "mine"),
    ("platformer",),
)
GALLERY_WIDTH = 960
SEED = 1
PLAIN = {"constraints": [], "size": (30, 30), "seed": SEED}
GAP = 6


def save(
    picture: Image.Image, name: str, method: Image.Quantize = Image.Quantize.MAXCOVERAGE, colours: int = 64
) -> None:
    picture = picture.convert("RGB").quantize(colours, method, dither=Image.Dither.NONE)
    picture.save(PICTURES / name, optimize=True)


def run(block: re.Match[str]) -> str:
    """Saves a block's picture, or returns the block with the message of its clash."""
    options = {"constraints": [], "preferences": [], "seed": SEED} | tomllib.loads(block["recipe"])
    for prefab in options["constraints"]:
        if "map" in prefab:
            prefab["map"] = examples()[block["example"]].with_name(prefab["map"])
    for preference in options["preferences"]:
        if "image" in preference:
            preference["image"] = PICTURES / preference["image"]
    try:
        result = waveloom.generate(block["example"], **options)
    except waveloom.Impossible as clash:
        if block["picture"]:
            raise
        return f"```toml\n{block['recipe']}```\n\n```text\n{clash}\n```"
    save(with_route(result), block["picture"])
    return block[0]


def with_route(result: waveloom.Result) -> Image.Image:
    picture = result.image().convert("RGB")
    side = picture.width / result.grid.shape[-1]
    ImageDraw.Draw(picture).line([((x + 0.5) * side, (y + 0.5) * side) for x, y in result.route], "#ff30c0", 2)
    return picture


def disc() -> Image.Image:
    picture = Image.new("L", (48, 24))
    ImageDraw.Draw(picture).ellipse((14, 2, 33, 21), fill=255)
    return picture


def side_by_side(pictures: list[Image.Image], side: int = 240) -> Image.Image:
    sheet = Image.new("RGB", (len(pictures) * (side + GAP) - GAP, side), "white")
    for place, picture in enumerate(pictures):
        sheet.paste(picture.resize((side, side), Image.Resampling.BOX), (place * (side + GAP), 0))
    return sheet


def sample_and_result(sample: Path) -> Image.Image:
    """Both at the art's own size, since scaled pixel art blurs."""
    left = waveloom.generate(sample, drawn=sample, repair=True).image()  # there is nothing to repair
    right = waveloom.generate(sample, seed=SEED).image()
    sheet = Image.new("RGB", (left.width + 4 * GAP + right.width, max(left.height, right.height)), "white")
    sheet.paste(left, (0, (sheet.height - left.height) // 2))
    sheet.paste(right, (sheet.width - right.width, (sheet.height - right.height) // 2))
    return sheet


def choosing_n() -> Image.Image:
    models = [{"model": "adjacent"}, {"n": 2}, {"n": 3}, {"n": 5}]
    return side_by_side([waveloom.generate("dungeon", **PLAIN, **model).image() for model in models])


def collapse() -> Image.Image:
    run, pictures = waveloom.Run("dungeon", **PLAIN), []
    for steps in 0, 1, 90, 10_000:
        run.step(steps)
        pictures.append(run.image())
    return side_by_side(pictures)


def patterns() -> Image.Image:
    rules = waveloom.load("dungeon")._rules
    commonest = rules.patterns[rules.weights.argsort(kind="stable")[::-1][:72:6]]
    return side_by_side([draw(pattern, stamps(rules.tiles)) for pattern in commonest], 72)


def tutorial() -> Image.Image:
    with tempfile.TemporaryDirectory() as folder:
        for name, body in re.findall(
            r'title="(.+?)"\n(.*?)```', PAGE.with_name("tutorial.md").read_text("utf-8"), re.DOTALL
        ):
            Path(folder, name).write_text(body, "utf-8")
        return waveloom.generate(Path(folder, "level.toml"), seed=SEED).image()


def portrait(name: str) -> Image.Image:
    picture = waveloom.generate(name, seed=SEED).image().convert("RGBA")
    picture = picture.crop(picture.getbbox())
    return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture)


def gallery_row(names: tuple[str, ...]) -> Image.Image:
    """The pictures keep their shapes, and are as high as makes them fill the row."""
    pictures = [portrait(name) for name in names]
    height = int((GALLERY_WIDTH - GAP * (len(names) - 1)) / sum(picture.width / picture.height for picture in pictures))
    row, x = Image.new("RGB", (GALLERY_WIDTH, height), "white"), 0
    for picture in pictures:
        width = round(picture.width * height / picture.height)
        row.paste(picture.resize((width, height), Image.Resampling.BOX), (x, 0))
        x += width + GAP
    return row


def gallery() -> Image.Image:
    rows = [gallery_row(names) for names in GALLERY]
    sheet, y = Image.new("RGB", (GALLERY_WIDTH, sum(row.height + GAP for row in rows) - GAP), "white"), 0
    for row in rows:
        sheet.paste(row, (0, y))
        y += row.height + GAP
    return sheet


if __name__ == "__main__":
    PICTURES.mkdir(exist_ok=True)
    save(disc(), "disc.png")
    for page in PAGE, PAGE.with_name("levels.md"):
        page.write_text(BLOCK.sub(run, page.read_text("utf-8")), "utf-8")
    save(sample_and_result(examples()["hamlet"].with_suffix(".tmx")), "hamlet.png", colours=256)
    overworld = waveloom.generate("overworld", seed=SEED).image()
    save(overworld.reduce(2), "overworld.png", Image.Quantize.FASTOCTREE, 128)
    save(choosing_n(), "choosing-n.png")
    save(collapse(), "collapse.png", Image.Quantize.FASTOCTREE, 256)
    save(patterns(), "patterns.png")
    save(tutorial(), "tutorial.png")
    save(gallery(), "gallery.png", Image.Quantize.FASTOCTREE, 256)
