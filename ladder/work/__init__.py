"""What runs in the background: the workers that play, and the scheduler that feeds them."""
