"""Connected bots, which fill a seat at a table from their authors' machines."""
