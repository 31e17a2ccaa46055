"""What a position is worth in each game. These modules import only the engine and numpy."""
