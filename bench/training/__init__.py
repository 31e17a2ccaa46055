"""The programs that make the value models. They need a C compiler; nothing else does."""
