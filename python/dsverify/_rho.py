"""ρ_d(α) = E[|z_d| − 2α]₊, for z uniform on the unit sphere of R^d (Definition 3.3 of Ding et al.)."""

from . import _native
from ._arguments import required_number, whole


def rho(dim: int, alpha: float) -> float:
    """ρ_d(α), for any real α."""
    return _native.rho(whole("dim", dim), required_number("alpha", alpha))[0]


def log_rho(dim: int, alpha: float) -> float:
    """ln ρ_d(α), which stays accurate where ρ_d underflows."""
    return _native.rho(whole("dim", dim), required_number("alpha", alpha))[1]


def rho_inverse(dim: int, y: float) -> float:
    """The α with ρ_d(α) = y. In Theorem 3.5, y is η/π."""
    return _native.rho_inverse(whole("dim", dim), required_number("y", y))
