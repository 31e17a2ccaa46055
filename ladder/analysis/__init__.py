"""The analysis of finished matches: made by a worker when somebody asks, and then kept a while."""
