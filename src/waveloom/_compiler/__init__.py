"""Compiles the kernel ahead of time, with Numba as the front end. Using Waveloom needs none of this."""
