"""Results that the papers leave open or do not state."""

__all__ = ["v_structures", "priors", "bounds", "counts"]  # noqa: RUF022
