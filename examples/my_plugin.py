"""An estimator and a network of your own.

swingup --plugin examples/my_plugin.py --estimator optimist --network residual
"""

from torch import Tensor, nn

from swingup.policy import estimator, network


@estimator("optimist")
def optimist(returns: Tensor, values: Tensor) -> Tensor:
    """Bad news counts by half

    The gradient lab shows whether that is biased. returns is [steps, worlds], and values has one more row.
    """
    advantages = returns - values[:-1]
    return advantages.where(advantages > 0, advantages / 2)


@network("residual")
class Residual(nn.Module):
    """A linear policy, and a hidden layer that corrects it."""

    def __init__(self, inputs: int, outputs: int, width: int) -> None:
        super().__init__()
        self.linear = nn.Linear(inputs, outputs)
        self.correction = nn.Sequential(nn.Linear(inputs, width), nn.Tanh(), nn.Linear(width, outputs))

    def forward(self, inputs: Tensor) -> Tensor:
        """From [n, inputs] to [n, outputs]: the mean action in force limits, or a softmax's logits."""
        return self.linear(inputs) + self.correction(inputs)
