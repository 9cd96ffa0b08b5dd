"""What a release promises: programs written against it keep working, and what it stored still opens."""
