"""The track editor. `model` needs no window; `view` draws it and reads the pointer."""
