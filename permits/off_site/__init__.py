"""Regional treatment (15-8-7(e)), and a site's share of costs beyond its own land."""
