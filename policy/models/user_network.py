"""A user's `torch.nn.Module` as a policy's network."""

import copy
from collections.abc import Callable
from functools import cached_property

import numpy as np
import torch
from torch import Tensor, nn

from swingup.policy.models.network import Network
from swingup.policy.runtime.user_code import guarded
from swingup.sim.errors import SettingError
from swingup.sim.physics import Array, Real


class UserNetwork(Network):
    """The module takes [n, inputs] and gives [n, outputs]. Its buffers are stored, but never trained."""

    def __init__(
        self, build: Callable[[], object], file: str, line: int | None, inputs: int, outputs: int, seed: int
    ) -> None:
        self.inputs, self.outputs, self.users_file, self._line = inputs, outputs, file, line
        with (
            guarded(file, line, is_timed=False),
            torch.random.fork_rng(devices=[]),
            torch.inference_mode(False),
        ):
            self._module = module = _built(build, inputs, seed)
            self._try_out(_built(build, inputs, seed + 1))
        self._tensors = _tensors_of(module)
        self._idle: list[nn.Module] = []  # copies, since a call swaps the weights of the one that it uses

    @cached_property
    def shapes(self) -> dict[str, tuple[int, ...]]:
        return {f"network.{name}": tuple(tensor.shape) for name, tensor in self._tensors.items()}

    def random_weights(self, rng: np.random.Generator) -> Array:
        """Those that the module gave itself, under the run's seed."""
        return np.concatenate([[], *(tensor.detach().numpy().ravel() for tensor in self._tensors.values())])

    def forward(self, weights: Real, inputs: Real) -> Real:
        if isinstance(inputs, np.ndarray):
            return self.forward(torch.tensor(weights), torch.tensor(inputs, dtype=torch.float32)).numpy()
        tensors = {
            name: view if own.requires_grad else view.detach()
            for (name, own), view in zip(self._tensors.items(), self.tensors(weights), strict=True)
        }
        try:
            module = self._idle.pop()
        except IndexError:
            module = copy.deepcopy(self._module)
        given = inputs.T.clone(memory_format=torch.contiguous_format)  # the module may work in place
        with guarded(self.users_file, self._line):
            outputs = self._checked(torch.func.functional_call(module, tensors, given), len(given))
        self._idle.append(module)
        return outputs + self.offsets(weights) if self.forces else outputs

    def frozen(self, weights: Array) -> Callable[[Array], Array]:
        """A copy that holds the weights, since swapping them in at each call takes most of the time."""
        module, offsets = copy.deepcopy(self._module).requires_grad_(False), self.offsets(weights)
        for tensor, values in zip(_tensors_of(module).values(), self.tensors(weights), strict=True):
            tensor.copy_(torch.tensor(values))

        def forward(inputs: Array) -> Array:
            with guarded(self.users_file, self._line):
                given = torch.from_numpy(np.array(inputs.T, np.float32, order="C"))
                outputs = self._checked(module(given), len(given)).numpy()
            return outputs + offsets if self.forces else outputs

        return forward

    @torch.no_grad()
    def _try_out(self, twin: nn.Module) -> None:
        """Refuse a module whose outputs depend on more than the stored tensors and the cart's own inputs."""
        module, inputs = copy.deepcopy(self._module), torch.randn(5, self.inputs)
        for weights in module.parameters():  # a last layer of zeros would hide everything
            weights.add_(0.1 * torch.randn_like(weights))
        together = self._checked(module(inputs.clone()), len(inputs))
        alone = torch.cat([self._checked(module(row[None].clone()), 1) for row in inputs], 1)
        if _differ(together, alone):
            raise SettingError("each row of the network's outputs must depend on that row of inputs alone")
        if _differ(
            together, self._checked(torch.func.functional_call(twin, _all_of(module), inputs), len(inputs))
        ):
            raise SettingError(
                "the network holds random numbers that could not be saved. Keep layers in an nn.ModuleList, "
                "and tensors in an nn.Parameter or by register_buffer"
            )

    def _checked(self, outputs: object, count: int) -> Tensor:
        """As [outputs, n]."""
        if not isinstance(outputs, Tensor):
            raise SettingError(f"the network must give a tensor, not {type(outputs).__name__}")
        squeezed = tuple(size for size in (count, self.outputs) if size > 1)
        if outputs.shape not in ((count, self.outputs), squeezed, (count,) if self.outputs == 1 else None):
            raise SettingError(
                f"the network must give shape [{count}, {self.outputs}], not {list(outputs.shape)}"
            )
        return outputs.reshape(count, self.outputs).T.float()


def _built(build: Callable[[], object], inputs: int, seed: int) -> nn.Module:
    torch.default_generator.manual_seed(seed)
    if not isinstance(module := build(), nn.Module):
        raise SettingError(f"a network must be a torch.nn.Module, not {type(module).__name__}")
    module.float().eval()  # dropout would make the policy that acts differ from the one that is scored
    with torch.no_grad():
        module(torch.zeros(3, inputs))  # a lazy layer makes its weights now
    return module


def _differ(first: Tensor, second: Tensor) -> bool:
    return bool((first - second).abs().max() > 1e-3 * first.abs().max())


def _all_of(module: nn.Module) -> dict[str, Tensor]:
    return {**dict(module.named_parameters()), **dict(module.named_buffers())}


def _tensors_of(module: nn.Module) -> dict[str, Tensor]:
    return {name: tensor for name, tensor in _all_of(module).items() if tensor.is_floating_point()}
