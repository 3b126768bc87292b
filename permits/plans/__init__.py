"""The storm water management plan (15-8-9): the working copy and its frozen versions."""
