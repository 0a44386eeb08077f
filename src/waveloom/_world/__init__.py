"""Endless worlds, and maps that follow a coarser one."""
