"""How large things may be. docs/reference.md states the same figures."""

MAX_TILES = 4096
MAX_PATTERNS = 32768
MAX_N = 8
MAX_SAMPLE_CELLS = 2048 * 2048
MAX_MAP_CELLS = 8192 * 8192
MAX_STORE_CELLS = 1 << 36
MAX_CHUNK = 1024
MAX_POSITION = 10**15  # in a world; JavaScript still counts exactly there
MAX_DEPTH = 8  # of coarse maps
MAX_PIXELS = 8192 * 8192  # in one picture
MAX_FILE_BYTES = 512 << 20
MAX_BYTES_A_CELL = 32  # in text, CSV and JSON, so that a sample's file is refused unread
MAX_DOCUMENT_BYTES = 16 << 20  # a recipe, a tile set or a job list
