"""The solver. It is compiled ahead of time and never run as Python; `interface` has all that can be called.

It knows only numbers, structs and arrays. It has no global state, and never allocates: a search lies in one block of
the caller's memory. So a part of it has `lay_out_…`, which only takes memory, and `prepare_…`, which fills that.
"""
