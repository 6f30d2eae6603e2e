"""Any discrete network with a chosen class: elimination, comparison and sensitivity."""
