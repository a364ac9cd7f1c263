"""Speed and size, each measured beside what it is compared with. docs/speed.md gives the methods."""
