import errno

import pytest

from dicesim import InputError
from dicesim.files.writing import replacing


def test_a_write_that_fails_leaves_the_old_file_and_no_draft(tmp_path):
    file = tmp_path / "table.csv"
    file.write_text("old")

    def fill_the_disk():
        with replacing(file) as draft:
            draft.write_text("ne")
            raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(InputError, match=r"table\.csv: cannot be written: No space left"):
        fill_the_disk()
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("table.csv", "old")]
