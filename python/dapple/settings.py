from collections.abc import Iterator, Mapping

from . import _core

Value = bool | int | float | str

_KINDS = {setting.key: setting.type for setting in _core.all_settings()}


class Settings(Mapping[str, Value]):
    """The settings that `dapple settings` lists, by the same keys. Any can change between two frames."""

    def __init__(self, preset: str = "balanced") -> None:
        self._core = _core.Settings(preset)

    def __getitem__(self, key: str) -> Value:
        kind = _KINDS[key]
        text = self._core.get(key)
        if kind == "switch":
            return text == "true"
        return int(text) if kind == "integer" else float(text) if kind == "real" else text

    def __setitem__(self, key: str, value: Value) -> None:
        self._core.set(key, str(value).lower() if _KINDS.get(key) == "switch" else str(value))

    def __iter__(self) -> Iterator[str]:
        return iter(_KINDS)

    def __len__(self) -> int:
        return len(_KINDS)

    def __repr__(self) -> str:
        usual = Settings()
        changed = {key: value for key, value in self.items() if value != usual[key]}
        return f"<dapple.Settings {changed}>"

    def update(self, values: Mapping[str, Value]) -> None:
        for key, value in values.items():
            self[key] = value
