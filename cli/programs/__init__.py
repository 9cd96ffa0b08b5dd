"""Running other programs as children, and installing those that the machine lacks."""
