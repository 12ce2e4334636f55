"""Work on a whole log: export, import, verification and salvage."""
