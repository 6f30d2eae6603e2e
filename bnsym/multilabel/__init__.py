"""Binary relevance and chains, built from single-label classifiers."""
