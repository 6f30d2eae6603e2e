"""The command line. One module a command: parse, call the library, render."""
