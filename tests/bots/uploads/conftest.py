from tests.bots.sandbox.conftest import arena

__all__ = ["arena"]
