"""Recording a meeting's public notice, agenda, proof of posting and minutes."""
