"""Errors, limits, budgets, progress, workers and files; nothing here knows any mathematics."""
