"""A driver compiles a shader on its first use, which would be a stutter in the middle of a drive."""

from panda3d.core import BitMask32, NodePath, OmniBoundingVolume

from .shaders import TAG


def add_warm_up_geometry(parent: NodePath, world: NodePath, lettering: NodePath, camera_mask: BitMask32) -> NodePath:
    """One piece from each layer of `world`, always drawn but too small to see. Remove it after a few frames."""
    pieces = [layer.find("**/+GeomNode") for layer in (*world.find_all_matches(f"**/={TAG}"), lettering)]
    samples = parent.attach_new_node("samples")
    samples.node().set_bounds(OmniBoundingVolume())
    samples.node().set_final(True)
    samples.set_scale(1e-4)
    for piece in pieces:
        if piece and not piece.is_hidden(camera_mask):
            piece.copy_to(samples).set_state(piece.get_net_state())
    return samples
