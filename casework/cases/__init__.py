"""The case file that every application, complaint, violation and appeal owns, and what each kind of case
declares."""
