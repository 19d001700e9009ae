"""Choosing between bf16 and fp32."""

from functools import cache

import torch

PRECISIONS = ("auto", "bf16", "fp32")


@cache
def has_fast_bf16(device: torch.device) -> bool:
    """Return whether `device` has native bf16 instructions."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    capabilities = torch.cpu.get_capabilities()
    return device.type == "cpu" and any(capabilities.get(name) for name in ("avx512_bf16", "amx_bf16"))


def create_autocast_context(precision: str, device: torch.device) -> torch.autocast:
    """Return a bf16 autocast context, enabled for "bf16", and for "auto" if `device` has fast bf16."""
    enabled = precision == "bf16" or (precision == "auto" and has_fast_bf16(device))
    return torch.autocast(device.type, torch.bfloat16, enabled=enabled)
