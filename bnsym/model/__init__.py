"""The paper's objects: structures, classifiers, decision polynomials and their spaces."""
