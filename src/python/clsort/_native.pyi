import enum
from collections.abc import Sequence
from typing import Any

from numpy.typing import NDArray

from ._keys import Request

# A cl_mem and an offset into it in bytes. Other handles are plain addresses.
_Place = tuple[int, int]

MAX_KEYS: int

class Error(RuntimeError): ...

class Type(enum.Enum):
    uint8 = ...
    uint16 = ...
    uint32 = ...
    uint64 = ...
    int8 = ...
    int16 = ...
    int32 = ...
    int64 = ...
    float16 = ...
    float32 = ...
    float64 = ...
    bytes = ...

class Device:
    index: int
    name: str
    platform: str
    is_gpu: bool
    memory: int

def version() -> str: ...
def devices() -> list[Device]: ...

class Context:
    def __init__(
        self,
        device: str | None = None,
        queue: int = 0,
        cache_dir: str | None = None,
        memory_limit: int = 0,
        max_cores: int = 0,
    ) -> None: ...
    def device(self) -> Device: ...
    def release_memory(self) -> None: ...
    def run(
        self,
        request: Request,
        sources: Sequence[NDArray[Any]],
        destinations: Sequence[NDArray[Any] | None],
        count: int,
        offsets: NDArray[Any] | None,
        segment_count: int,
        indices: NDArray[Any] | None,
        /,
    ) -> None: ...

class Plan:
    def __init__(
        self, context: Context, request: Request, max_count: int, max_segments: int, /
    ) -> None: ...
    def enqueue(
        self,
        sources: Sequence[_Place],
        destinations: Sequence[_Place],
        count: int,
        offsets: _Place,
        segment_count: int,
        indices: _Place,
        wait_for: Sequence[int],
        /,
    ) -> int: ...
    def check(self) -> None: ...
