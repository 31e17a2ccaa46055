"""What an operator needs: starting the service, watching it, and keeping its data."""
