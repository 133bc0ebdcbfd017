import json
import os
import re
import resource
import signal
import subprocess
import sys
import tempfile
import threading
import unittest
from pathlib import Path

import numpy
import pandas
import racktwin

ROOT = Path(__file__).resolve().parents[2]
EXAMPLE = ROOT / "scenarios" / "llama3-70b.yaml"
SMALL = {"cluster": {"nodes": 2}, "jobs": [{"model": "llama3-8b", "steps": 100}]}


def command_line(*words):
    return subprocess.run([os.environ["RACKTWIN"], *map(str, words)], capture_output=True, text=True)


class Package(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        os.chdir(self.folder)
        self.addCleanup(os.chdir, ROOT)

    def test_answers_are_what_the_command_line_prints(self):
        printed = command_line("run", EXAMPLE, "--set", "cluster.nodes=64", "--json")
        self.assertEqual(racktwin.run(EXAMPLE, set={"cluster.nodes": 64}), json.loads(printed.stdout))

        Path("small.yaml").write_text(json.dumps(SMALL))
        printed = command_line("layout", "small.yaml", "--only", "tensor=2,4", "--json")
        self.assertEqual(racktwin.layout(SMALL, only={"tensor": [2, 4]}), json.loads(printed.stdout))
        self.assertEqual(racktwin.step(SMALL)["step_time_s"], racktwin.run(SMALL)["jobs"][0]["step_time_s"])

    def test_bad_input_raises_with_the_command_lines_message(self):
        with self.assertRaises(racktwin.InputError) as raised:
            racktwin.run(EXAMPLE, set={"cluster.nodez": 4})
        self.assertEqual(str(raised.exception), command_line("run", EXAMPLE, "--set", "cluster.nodez=4").stderr.strip())

        with self.assertRaisesRegex(racktwin.InputError, "no point can run"):
            racktwin.sweep(SMALL, vary={"cluster.nodez": [1, 2]})
        with self.assertRaisesRegex(racktwin.InputError, "cannot be a scenario's value"):
            racktwin.run({"cluster": object()})

    def test_values_may_be_numpys_and_sections_and_text_with_commas(self):
        changed = {"cluster.nodes": numpy.int64(4), "jobs.0.parallelism": {"tensor": 2}, "name": "zoné, 2"}
        result = racktwin.run(SMALL, set=changed)
        self.assertEqual((result["cluster"]["gpus"], result["jobs"][0]["parallelism"]["tensor"]), (32, 2))
        self.assertEqual(result["name"], "zoné, 2")

    def test_a_sweep_is_a_table_with_typed_columns(self):
        varied = {"cluster.nodes": numpy.arange(0, 5, 2), "fabric.oversubscription": ["1:1", "2:1"]}
        table = pandas.DataFrame(racktwin.sweep(SMALL, vary=varied, out="kept"))
        self.assertEqual(list(table["cluster.nodes"]), [0, 0, 2, 2, 4, 4])
        self.assertEqual(list(table["status"]), ["invalid"] * 2 + ["ok"] * 4)
        stored = pandas.read_csv("kept/results.csv")
        numpy.testing.assert_allclose(table["cost.total"], stored["cost.total"])
        self.assertEqual(len(racktwin.sweep(SMALL, vary={"seed": "1..3"})), 3)

    def test_a_fitted_profile_lowers_the_error_that_validate_finds(self):
        rows = ["gpu,precision,m,n,k,time_us"]
        rows += [f"h100-sxm-80gb,bf16,{side},{side},{side},{2 * side**3 / 4e8}" for side in range(4096, 16385, 1024)]
        Path("gemms.csv").write_text("\n".join(rows))
        racktwin.fit("gemms.csv", SMALL, out="profile.yaml")
        self.assertGreater(racktwin.validate("gemms.csv")["tables"][0]["typical"], 0.3)
        self.assertLess(racktwin.validate("gemms.csv", profile="profile.yaml")["tables"][0]["typical"], 0.05)

    def test_reconcile_finds_a_meter_that_reads_a_quarter_more(self):
        site = {"cluster": {"nodes": 2}, "jobs": [{"duration": "2 h"}]}
        kilowatts = 1.25 * racktwin.run(site)["energy"]["it_kwh"] / 2
        Path("meter.csv").write_text(f"time_s,power_kw\n1800,{kilowatts}\n3600,{kilowatts}\n")
        found = racktwin.reconcile(site, "meter.csv", meter="it")
        self.assertIn("20.0%", found["verdict"])

    def test_ctrl_c_stops_a_call_and_leaves_the_package_usable(self):
        threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
        with self.assertRaises(KeyboardInterrupt):
            racktwin.sweep(EXAMPLE, vary={"seed": range(10_000)})
        with self.assertRaises(ChildProcessError):
            os.waitpid(-1, os.WNOHANG)
        self.assertTrue(racktwin.run(SMALL)["feasible"])

    def test_a_lack_of_memory_raises_and_does_not_end_the_interpreter(self):
        script = ("import racktwin\n"
                  "try: racktwin.run({'cluster': {'nodes': 131072}, 'jobs': [{'model': 'llama3-8b'}]})\n"
                  "except RuntimeError as error: print(error)")
        done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True,
                              preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (300 << 20, 300 << 20)))
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn("memory", done.stdout)

    def test_the_manuals_example_runs(self):
        Path("scenarios").symlink_to(ROOT / "scenarios")
        blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "library.md").read_text(), re.DOTALL)
        names = {}
        exec("".join(blocks), names)
        self.assertGreater(len(names["front"]), 1)


if __name__ == "__main__":
    unittest.main()
