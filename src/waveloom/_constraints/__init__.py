"""What a designer asks of a map, as frozen values, each with a plain check that owes nothing to the solver."""
