"""What can go wrong that is no bot's doing."""


class SandboxFault(Exception):
    """Our fault, not a bot's: the match has no result and should be played again."""


class NoSandbox(SandboxFault):
    """Nothing on this machine can confine a bot. The message says how to mend that."""
