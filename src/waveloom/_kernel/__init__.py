"""All compiled code. It knows integers and arrays, and nothing of tiles or files."""
