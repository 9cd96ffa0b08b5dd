"""The stored books, and what is expected of the companies."""
