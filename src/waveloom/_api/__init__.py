"""The public classes and functions. They are imported from `waveloom` itself."""
