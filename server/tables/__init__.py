"""Tables in memory. Start at `pipeline.py`, which is the whole way of a command."""
