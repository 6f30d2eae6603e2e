"""Varando, Bielza and Larrañaga, Journal of Machine Learning Research 16 (2015)."""
