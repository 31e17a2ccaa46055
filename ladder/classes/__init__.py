"""The class list: members, their sections and teams, and the school's sign-in."""
