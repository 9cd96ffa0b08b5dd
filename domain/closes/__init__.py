"""Signing a period, and keeping what was signed as it is."""
