"""What a reader counts as one character. `regex` is slow to import, so this is imported only where it is used."""

import regex

CHARACTER = regex.compile(r"\p{RI}{2}\p{M}*|\X")  # \X alone counts a run of flags from its start at each one
