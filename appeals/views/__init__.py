"""The pages for appeals, the Plan Commission's meetings and its roster."""
