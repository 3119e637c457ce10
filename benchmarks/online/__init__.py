"""Online play, measured on a simulated network and on real sockets."""
