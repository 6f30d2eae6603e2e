"""Can this graph induce this function? The search and, apart from it, the checker."""
