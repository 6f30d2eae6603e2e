"""Varando, Bielza and Larrañaga, International Journal of Approximate Reasoning 68 (2016), reconstructed."""
