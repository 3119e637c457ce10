"""How bytes get from one machine to another, and how machines find each other. It knows nothing of racing."""
