"""Turns rules and a grid into the kernel's arrays, drives the search, and explains its failures."""
