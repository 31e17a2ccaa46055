"""A module for each group of pages. They read through querysets and write through services."""
