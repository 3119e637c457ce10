"""The screens for sending a code, and for those that friends have sent."""
