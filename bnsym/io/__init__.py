"""Files, and adapters for other libraries."""
