"""Recording a race, the replay file, and playing it back or checking it."""
