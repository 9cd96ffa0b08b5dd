"""The work of the commands that call the REST API."""
