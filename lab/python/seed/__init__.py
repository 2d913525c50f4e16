"""The data that every run starts with."""
