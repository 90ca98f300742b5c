"""A forward step on eight devices. `python mlp.py before`, and `after`, wrote the folders beside it."""

import os
import sys

version = sys.argv[1]
os.environ["XLA_FLAGS"] = f"--xla_force_host_platform_device_count=8 --xla_dump_to={version}"

import jax  # noqa: E402
import jax.experimental.mesh_utils  # noqa: E402
from jax.sharding import Mesh, NamedSharding, PartitionSpec  # noqa: E402


def layer(x, up, down):
    hidden = jax.nn.relu(x @ up)
    if version == "after":
        hidden = jax.numpy.sort(hidden, axis=1)
    return hidden @ down


def step(x, up, down):
    return x + layer(x, up, down)


def array(shape, *axes):
    return jax.ShapeDtypeStruct(shape, "float32", sharding=NamedSharding(mesh, PartitionSpec(*axes)))


jax.config.update("jax_hlo_source_file_canonicalization_regex", ".*/")
mesh = Mesh(jax.experimental.mesh_utils.create_device_mesh((2, 4)), ("data", "model"))
arrays = array((256, 512), "data"), array((512, 2048), None, "model"), array((2048, 512), "model")
jax.jit(step, donate_argnums=0 if version == "before" else ()).lower(*arrays).compile()
