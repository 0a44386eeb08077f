"""The local server, its HTTP API and its page."""
