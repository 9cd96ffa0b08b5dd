"""What the product is about: files, documents, companies, users, messages, and the rules on them."""
