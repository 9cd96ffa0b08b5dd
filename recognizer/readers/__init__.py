"""One thin reader per file format. Each turns bytes into sheets and knows no accounting."""
