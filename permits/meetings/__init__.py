"""The pre-application meeting (15-8-7(c)(1)a)."""
