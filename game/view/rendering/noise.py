"""The one texture from which every surface's pattern is made."""

from functools import cache

import numpy as np
from panda3d.core import SamplerState, Texture

from models.geometry.mesh import Array

TEXTURE_SIZE = 256  # pixels
STONES_ACROSS = 40


def _field(rng: np.random.Generator, longest: float, roughness: float) -> Array:
    """Smooth noise that tiles, mostly within 0..1. Few features are longer than the share `longest` of its side."""
    cycles = np.hypot(np.fft.fftfreq(TEXTURE_SIZE)[:, None], np.fft.rfftfreq(TEXTURE_SIZE)) * TEXTURE_SIZE
    gains = (1.0 + (cycles * longest) ** 2) ** (-0.5 * roughness)
    gains[0, 0] = 0.0
    field = np.fft.irfft2(gains * np.exp(2j * np.pi * rng.random(gains.shape)))
    return np.asarray(0.5 + 0.17 * field / field.std())


def _stones(rng: np.random.Generator) -> Array:
    """Pebbles of many tones, with dark gaps between them."""
    middles = rng.random((STONES_ACROSS, STONES_ACROSS, 2))
    tones = rng.random((STONES_ACROSS, STONES_ACROSS))
    at = np.moveaxis(np.indices((TEXTURE_SIZE, TEXTURE_SIZE)), 0, -1) * STONES_ACROSS / TEXTURE_SIZE
    cells = at.astype(int) + (np.indices((3, 3)).reshape(2, -1).T - 1)[:, None, None]
    rows, columns = np.moveaxis(cells % STONES_ACROSS, -1, 0)
    distances = np.linalg.norm(cells + middles[rows, columns] - at, axis=-1)
    tone = np.take_along_axis(tones[rows, columns], distances.argmin(axis=0)[None], 0)[0]
    stones = (0.3 + 0.7 * tone**2) * np.clip(1.5 - 1.9 * distances.min(axis=0), 0.0, 1.0)
    return np.asarray(0.5 + stones - stones.mean())


@cache
def noise_texture(anisotropic: bool) -> Texture:
    """Grain, stones and two smooth fields. Anisotropy keeps a road sharp, but stalls llvmpipe for minutes."""
    rng = np.random.default_rng(7)
    red = rng.random((TEXTURE_SIZE, TEXTURE_SIZE))
    green = _stones(rng)
    blue = _field(rng, 0.14, 1.5)
    alpha = _field(rng, 0.3, 2.1)
    texture = Texture("noise")
    texture.setup_2d_texture(TEXTURE_SIZE, TEXTURE_SIZE, Texture.T_unsigned_byte, Texture.F_rgba8)
    texture.set_ram_image((np.dstack([blue, green, red, alpha]).clip(0.0, 1.0) * 255).astype(np.uint8).tobytes())
    texture.set_minfilter(SamplerState.FT_linear_mipmap_linear)
    texture.set_anisotropic_degree(8 if anisotropic else 1)
    return texture
