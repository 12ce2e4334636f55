"""Everything with I/O. `app.py` wires it together, and `tables/pipeline.py` is the way of every command."""
