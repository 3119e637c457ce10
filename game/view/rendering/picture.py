"""Post-processing: the world is drawn into a buffer, which gets anti-aliasing, bloom and motion blur."""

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

from .lighting import uniform_array
from .shaders import shader

# Where Panda3D falls back to another kind of buffer, the window can stop being drawn.
ONLY_FBO = GraphicsPipe.BF_refuse_window | GraphicsPipe.BF_refuse_parasite
BLOOM_SIZE = (400, 225)  # pixels at any size of window, so that a glow is always as wide
MAX_BLUR_LENGTH = 0.11  # share of a pixel's distance from BLUR_CENTRE
BLUR_CENTRE = (0.5, 0.56)  # shares of the picture from its bottom left: roughly where the road leads
VIGNETTE = 0.2  # how much the corners are darkened
BLUR_VIGNETTE = 0.14  # how much more the corners are darkened at full blur


class PostProcessor:
    """It multisamples a buffer rather than the window, so that the quality can change without reopening the window."""

    def __init__(self, window: GraphicsOutput, samples: int, one_view: bool) -> None:
        self._window = window
        self._one_view = one_view
        self._buffers: list[GraphicsOutput] = []
        self._motion_blur = uniform_array(np.zeros((1, 4)))
        self._region: DisplayRegion | None = None
        self.world = self._add_buffer(True, samples)
        """The buffer to draw the world into, or None if the driver has refused it."""
        blooms = [self._add_buffer(False) for _ in range(3)] if self.world else []
        if len(self._buffers) < 4:
            self.close()
            return
        x, y = (1.0 / pixels for pixels in BLOOM_SIZE)
        passes = (("GATHER", (x, y)), ("SPREAD", (x, 0.0)), ("SPREAD", (0.0, y)))
        for source, target, (program, stride) in zip(self._buffers, blooms, passes, strict=False):
            assert target
            _add_fullscreen_pass(target, program, picture=source.get_texture(), stride=stride)
        picture, bloom = (self._buffers[index].get_texture() for index in (0, -1))
        self._region = _add_fullscreen_pass(
            window,
            "FINISH" if samples else "FINISH FILTER",
            picture=picture,
            bloom=bloom,
            motion_blur=self._motion_blur,
        )
        self.set_motion_blur(0.0)

    def _add_buffer(self, is_main: bool, samples: int = 0) -> GraphicsOutput | None:
        wanted = FrameBufferProperties()
        window = self._window
        # Before OpenGL 4.4, samples resolve only into the very same format. Panda3D keeps them as RGBA whatever is
        # asked, and leaves the depth's size to the driver unless there is a stencil.
        wanted.set_rgba_bits(8, 8, 8, 8)
        if is_main:
            wanted.set_depth_bits(24)
            wanted.set_stencil_bits(8)
            wanted.set_multisamples(samples)
        size = WindowProperties(size=(0, 0) if is_main else BLOOM_SIZE)
        flags = ONLY_FBO | GraphicsPipe.BF_size_track_host if is_main else ONLY_FBO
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

    def set_motion_blur(self, amount: float) -> None:
        """`amount` is from 0 to 1. A split screen gets no blur and no vignette, since it has no single centre."""
        if self._one_view:
            self._motion_blur[0] = Vec4(*BLUR_CENTRE, MAX_BLUR_LENGTH * amount, VIGNETTE + BLUR_VIGNETTE * amount)

    def works(self) -> bool:
        """Whether anything has been drawn into the buffer. It waits for the graphics card, so call it rarely."""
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
        self.world = None
        self._region = None
        self._buffers = []


def _add_fullscreen_pass(output: GraphicsOutput, program: str, **inputs: object) -> DisplayRegion:
    card = CardMaker("screen")
    card.set_frame_fullscreen_quad()
    screen = NodePath("screen")
    quad = screen.attach_new_node(card.generate())
    quad.set_shader(shader("screen", *program.split()))
    quad.set_shader_inputs(**inputs)
    lens = OrthographicLens()
    lens.set_film_size(2, 2)
    lens.set_near_far(-1, 1)
    region = output.make_display_region()
    region.set_camera(screen.attach_new_node(Camera("screen", lens)))
    return region
