"""What one request may cost. docs/studio.md states the same figures."""

MAX_BODY_BYTES = 64 << 20
MAX_FILES = 5000
MAX_CELLS = 1024 * 1024
MAX_WORLD_CELLS = 512 * 512  # in a region, or in a chunk with its margins
MAX_SECONDS = 60
MAX_JOBS = 4
