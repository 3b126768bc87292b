"""Knowing a program by its token."""
