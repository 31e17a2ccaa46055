"""Everything about running a bot: reading an upload, confining it, and keeping its clock."""
