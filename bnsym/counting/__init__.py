"""How many decision functions can a graph induce?"""
