"""Exit codes."""

SUCCESS, VIOLATIONS, BAD_INPUT, IMPOSSIBLE, GAVE_UP = range(5)
INTERRUPTED = 130  # as shells report Ctrl-C
