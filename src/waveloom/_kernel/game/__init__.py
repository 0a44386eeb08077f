"""What a game needs around the search, so that no binding has to: a `.wlr` file, pins, holes, and a last check.

Python trusts the recipes that it has just compiled. Here nothing is trusted until `validation` has passed it.
"""
