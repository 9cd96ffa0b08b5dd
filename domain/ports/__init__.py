"""What the use cases need from the outside. Any method may raise `Outage`."""
