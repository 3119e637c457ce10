"""Online play: the protocol, the server, the client and the cars that are driven elsewhere. It needs no window."""
