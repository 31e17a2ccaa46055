"""Users, and how they join, sign in and leave."""
