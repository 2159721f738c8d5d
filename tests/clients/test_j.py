"""Runs the J addon's tests and tutorials, each in a J process of its own."""

import subprocess
from pathlib import Path

import jlang
import pytest

HERE = Path(__file__).parent
CHECK = HERE / "j/check.ijs"
TESTS = sorted(set(HERE.glob("j/*.ijs")) - {CHECK})
TUTORIALS = sorted(path.name for path in HERE.glob("../../interop/j/tutorials/*.ijs"))


# J's own exit can crash while one of its threads still clears up after a task.
LEAVE = "'libc.so.6 exit n i' cd 0"
ARRAYS_LEFT = "(# nl_jfirearrays_ 0) + 3 {:: af_device_mem_info_jfire_ ''"


def run_j(prefix, folder, scripts, left, last="exit 0"):
    """Loads the scripts with the addon linked into J's addons, and expects the sentence `left` to give 0."""
    (folder / "math").mkdir()
    (folder / "math/jfire").symlink_to(prefix / "share/jfire/j")
    lines = [f"SystemFolders_j_=: ('addons';'{folder}') , SystemFolders_j_"]
    lines += [f"load '{script}'" for script in scripts]
    main = folder / "main.ijs"
    main.write_text("\n".join([*lines, f"echo 'left: ' , \": {left}", last]))
    done = subprocess.run(
        [jlang.jconsole_path(), main], stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=300
    )
    assert done.returncode == 0 and "left: 0\n" in done.stdout, done.stdout + done.stderr


@pytest.mark.parametrize("script", TESTS, ids=lambda path: path.stem)
def test_addon(prefix, tmp_path, script):
    run_j(prefix, tmp_path, ["math/jfire", CHECK, script], "FAILURES", LEAVE)


@pytest.mark.parametrize("name", TUTORIALS)
def test_tutorial_runs_and_frees_its_arrays(prefix, tmp_path, name):
    run_j(prefix, tmp_path, [f"~addons/math/jfire/tutorials/{name}"], ARRAYS_LEFT)
