"""Samples and tile sets, and the one form of rules that they all become."""
