"""Enforcement (15-8-13): complaints, violations, orders, costs and forfeitures."""
