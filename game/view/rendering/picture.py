"""A buffer for the world, and the smoothing, bloom and blur that it gets on its way to the window."""

import numpy as np
from panda3d.core import (
    Camera,
    CardMaker,
    DisplayRegion,
    FrameBufferProperties,
    GraphicsOutput,
    GraphicsPipe,
    NodePath,
    OrthographicLens,
    SamplerState,
    Texture,
    Vec4,
    WindowProperties,
)

from .lighting import vectors
from .shaders import shader

# Where Panda3D falls back to another kind of buffer, the window can stop being drawn.
ONLY_FBO = GraphicsPipe.BF_refuse_window | GraphicsPipe.BF_refuse_parasite
BLOOM_SIZE = (400, 225)  # pixels at any size of window, so that a glow is always as wide
MOST_SMEAR, VIGNETTE = 0.11, 0.2


class Picture:
    """Buffers rather than a multisampled window, so that quality can change without reopening it."""

    def __init__(self, window: GraphicsOutput, samples: int, one_view: bool) -> None:
        self._window, self._one_view = window, one_view
        self._buffers: list[GraphicsOutput] = []
        self._rush = vectors(np.zeros((1, 4)))
        self._region: DisplayRegion | None = None
        self.world = self._add_buffer(True, samples)
        """To draw into. None if the driver has refused."""
        blooms = [self._add_buffer(False) for _ in range(3)] if self.world else []
        if len(self._buffers) < 4:
            self.close()
            return
        x, y = (1.0 / pixels for pixels in BLOOM_SIZE)
        passes = (("GATHER", (x, y)), ("SPREAD", (x, 0.0)), ("SPREAD", (0.0, y)))
        for source, target, (program, stride) in zip(self._buffers, blooms, passes, strict=False):
            assert target
            _fill(target, program, picture=source.get_texture(), stride=stride)
        picture, bloom = (self._buffers[index].get_texture() for index in (0, -1))
        self._region = _fill(
            window, "FINISH" if samples else "FINISH FILTER", picture=picture, bloom=bloom, rush=self._rush
        )
        self.smear(0.0)

    def _add_buffer(self, whole: bool, samples: int = 0) -> GraphicsOutput | None:
        wanted, window = FrameBufferProperties(), self._window
        # Before OpenGL 4.4, samples resolve only into the very same format. Panda3D keeps them as RGBA whatever is
        # asked, and leaves the depth's size to the driver unless there is a stencil.
        wanted.set_rgba_bits(8, 8, 8, 8)
        if whole:
            wanted.set_depth_bits(24)
            wanted.set_stencil_bits(8)
            wanted.set_multisamples(samples)
        size = WindowProperties(size=(0, 0) if whole else BLOOM_SIZE)
        flags = ONLY_FBO | GraphicsPipe.BF_size_track_host * whole
        order = window.get_child_sort() - 4 + len(self._buffers)
        buffer = window.get_engine().make_output(
            window.get_pipe(), "picture", order, wanted, size, flags, window.get_gsg(), window
        )
        if not buffer:
            return None
        texture = Texture()
        texture.wrap_u = texture.wrap_v = SamplerState.WM_clamp
        buffer.add_render_texture(texture, GraphicsOutput.RTM_bind_or_copy)
        buffer.set_clear_color((0.0, 0.0, 0.0, 0.0))
        self._buffers.append(buffer)
        return buffer

    def smear(self, amount: float) -> None:
        """From 0 to 1, outwards from where the road leads."""
        self._rush[0] = Vec4(0.5, 0.56, MOST_SMEAR * amount, VIGNETTE + 0.14 * amount) * self._one_view

    def works(self) -> bool:
        """Whether anything has come through. It waits for the card, so ask seldom."""
        if not (self.world and all(buffer.is_valid() for buffer in self._buffers)):
            return False
        picture = self.world.get_texture()
        if not self._window.get_engine().extract_texture_data(picture, self._window.get_gsg()):
            return False
        lit = bool(np.asarray(picture.get_ram_image_as("RGB")).any())
        picture.clear_ram_image()
        return lit

    def close(self) -> None:
        if self._region:
            self._window.remove_display_region(self._region)
        for buffer in self._buffers:
            self._window.get_engine().remove_window(buffer)
        self.world, self._region, self._buffers = None, None, []


def _fill(output: GraphicsOutput, program: str, **inputs: object) -> DisplayRegion:
    card, screen, lens = CardMaker("screen"), NodePath("screen"), OrthographicLens()
    card.set_frame_fullscreen_quad()
    quad = screen.attach_new_node(card.generate())
    quad.set_shader(shader("screen", *program.split()))
    quad.set_shader_inputs(**inputs)
    lens.set_film_size(2, 2)
    lens.set_near_far(-1, 1)
    region = output.make_display_region()
    region.set_camera(screen.attach_new_node(Camera("screen", lens)))
    return region
