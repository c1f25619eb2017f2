from pathlib import Path

from support import affray, seppia, written


def test_what_is_printed_as_a_file_can_be_written_as_one():
    name = written(seppia([{"hp": 5}], [{"name": "Zoë", "hp": 5}]))
    affray("encounters", "show", name, "-o", "copy.toml")
    assert Path("copy.toml").read_bytes() == Path(name).read_bytes()
    assert "already there" in affray("encounters", "show", name, "-o", "copy.toml", status=2)
    affray("sweep", name, "--vary", "Zoë.hp=1,2", "--csv", "-o", "sweep.csv")
    assert Path("sweep.csv").read_text(encoding="utf-8-sig").startswith("Zoë.hp,victory")
