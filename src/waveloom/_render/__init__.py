"""Maps and half-decided waves as pixels and as coloured text."""
