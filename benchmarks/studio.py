"""How quickly the studio follows a brush, how much a stream of steps sends, and whether a large job blocks the page."""

import json
import re
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from statistics import median

import httpx
from playwright.sync_api import sync_playwright

# From the press of the pointer to the frame that shows the new map.
STOPWATCH = """() => {
  window.times = [];
  let pressed;
  document.addEventListener("pointerdown", () => (pressed = performance.now()), true);
  const stop = () => times.push(performance.now() - pressed);
  const observer = new MutationObserver(() => view.ariaBusy === "false" && requestAnimationFrame(stop));
  observer.observe(view, { attributes: true });
}"""


def strokes(page):
    page.click("#new")
    page.wait_for_timeout(1000)
    page.evaluate(STOPWATCH)
    box = page.get_by_role("application", name="Sample").bounding_box()
    side = (box["height"] - 16) / 16
    for x, y in [(x, y) for y in (1, 13) for x in range(1, 11)]:
        page.mouse.click(box["x"] + box["width"] / 2 + (x - 7.5) * side, box["y"] + 8 + (y + 0.5) * side)
        page.wait_for_timeout(500)
    times = page.evaluate("times")
    print(
        f"a stroke shows on a 64x64 map after {median(times):.0f} ms (median of {len(times)}; worst {max(times):.0f})"
    )


def first_pass(client):
    project = client.get("/studio/examples/hamlet").json()

    def seconds(seed, is_first):
        order = {"files": project["files"], "recipe": project["recipe"] | {"seed": seed}, "first_pass": is_first}
        return client.post("/studio/map", json=order).raise_for_status().elapsed.total_seconds()

    first, whole = (1000 * median(seconds(seed, is_first) for seed in range(9)) for is_first in (True, False))
    print(f"the hamlet's first pass comes after {first:.0f} ms, and the map that resembles takes {whole:.0f} ms")


def stream(client):
    text = client.post("/api/steps", json={"recipe": {"source": "islands", "size": "256x256", "seed": 1}}).text
    frames = [record for record in map(json.loads, text.splitlines()) if "cells" in record]
    share = sum(len(frame["cells"]) for frame in frames) / len(frames) / 256**2
    print(f"256x256 in {len(frames)} frames sends {share:.1%} of the cells of whole frames, {len(text) / 1e6:.0f} MB")


def responsiveness(client):
    def small_map():
        began = time.perf_counter()
        client.post("/api/generate", json={"recipe": {"source": "village", "seed": 1}}).raise_for_status()
        return 1000 * (time.perf_counter() - began)

    idle, busy = median(small_map() for _ in range(20)), []
    with ThreadPoolExecutor() as pool:
        large = pool.submit(client.post, "/api/generate", json={"recipe": {"source": "islands", "size": "1024x1024"}})
        while not large.done():
            busy.append(small_map())
    print(
        f"a small map takes {idle:.0f} ms alone, and {median(busy):.0f} ms (worst {max(busy):.0f}) beside a large one"
    )


def main():
    command = [sys.executable, "-m", "waveloom", "studio", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://[\d.:]+", server.stdout.readline())[0]
            with httpx.Client(base_url=address, timeout=None, trust_env=False) as client:
                first_pass(client)
                stream(client)
                responsiveness(client)
            with sync_playwright() as playwright:
                page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
                page.goto(address)
                page.get_by_text("solved in").wait_for()
                strokes(page)
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
