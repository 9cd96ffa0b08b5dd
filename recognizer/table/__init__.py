"""The table interpreter: a grid of cells to checked trial balance documents, whatever the file's format."""
