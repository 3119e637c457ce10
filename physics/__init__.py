"""Bullet vehicles at a fixed rate on a thread of their own.

Takes plain settings and arrays, and needs only `input.controls` and `input.steering`.
`thread` and `exchange` need nothing from the project. See docs/architecture.md.
"""
