"""Compiles or runs the samples in README.md and docs/, by the language on their fence.

c, cpp, fortran  A whole program is built and run (one that uses MPI is only compiled). Any other C
                 or C++ is compiled as a function's body, with the usual headers.
python, pycon    Run in order, in one namespace for the page; pycon as by doctest.
console          Each "$ command" runs in a folder for the page. Where output is shown it must
                 match, with "..." for anything. Where none is, the command must succeed.

A line `<!-- given: CODE -->` above a fence comes first, unseen by readers.
"""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path
from textwrap import dedent, indent
from typing import NamedTuple

import pytest

ROOT = Path(__file__).parents[2]
BUILD = Path(os.environ["BUILD"])
FENCE = re.compile(
    r"(?:<!-- given:(?P<given>(?:(?!-->).)*)-->\s*?)?"
    r"^(?P<indent> *)```(?P<language>\w*)\n(?P<code>.*?)^(?P=indent)```$",
    re.MULTILINE | re.DOTALL,
)
# MPI's wrappers choose the language by the file's name, and can find mpi.h.
MPICC, MPIFC = os.environ.get("MPICC", "mpicc"), os.environ.get("MPIFC", "mpifort")
C_FLAGS = [f"-I{ROOT}/include", "-DCL_TARGET_OPENCL_VERSION=120", "-DOMPI_SKIP_MPICXX"]
COMPILERS = {
    "c": ("sample.c", [MPICC, "-std=c99", "-Werror=implicit-function-declaration", *C_FLAGS]),
    "cpp": ("sample.cpp", [MPICC, "-std=c++20", *C_FLAGS]),
    "fortran": ("sample.f90", [MPIFC, *(f"-I{p}" for p in BUILD.glob("src/**/modules"))]),
}
LIBRARIES = [f"-L{BUILD}/src", f"-L{BUILD}/src/fortran", f"-Wl,-rpath,{BUILD}/src"]
LIBRARIES += ["-lclsort_fortran", "-lclsort", "-lOpenCL", "-lstdc++", "-lm"]
HEADERS = {
    "c": "CL/cl.h clsort/clsort.h clsort/clsort_mpi.h stdio.h stdlib.h",
    "cpp": "CL/cl.h clsort/clsort.hpp clsort/clsort_mpi.hpp array cstddef cstdio iostream span",
}


class Sample(NamedTuple):
    page: str
    line: int
    language: str
    given: str
    code: str

    @property
    def is_program(self):
        return self.language == "fortran" or "int main(" in self.code


def samples_in(*languages):
    for path in sorted([*ROOT.glob("README.md"), *ROOT.glob("docs/*.md")]):
        text = path.read_text()
        for fence in FENCE.finditer(text):
            if fence["language"] in languages:
                line = text.count("\n", 0, fence.start("code")) + 1
                given = dedent(fence["given"] or "").strip()
                yield Sample(path.name, line, fence["language"], given, dedent(fence["code"]))


def each_page(samples):
    pages = {}
    for sample in samples:
        pages.setdefault(sample.page, []).append(sample)
    return pytest.mark.parametrize("samples", pages.values(), ids=pages)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in (BUILD / "tools/cl-sort", BUILD / "tools/bench", Path(sys.executable).parent):
        monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)


def compile_source(language, source, *options):
    name, command = COMPILERS[language]
    Path(name).write_text(source)
    subprocess.run([*command, name, *options], check=True)


@pytest.mark.parametrize(
    "sample",
    [sample for sample in samples_in(*COMPILERS) if sample.is_program],
    ids=lambda sample: f"{sample.page}:{sample.line}",
)
def test_a_program_builds_and_runs(sample):
    source = f"{sample.given}\n{sample.code}"
    if "clsort_mpi" in source:
        compile_source(sample.language, source, "-fsyntax-only")
    else:
        compile_source(sample.language, source, "-o", "sample", *LIBRARIES)
        subprocess.run(["./sample"], check=True)


@pytest.mark.parametrize("language", HEADERS)
def test_fragments_compile(language):
    source = [f"#include <{header}>" for header in HEADERS[language].split()]
    for number, sample in enumerate(samples_in(language)):
        if not sample.is_program:
            code = re.sub("^#include", "//", sample.code, flags=re.MULTILINE)
            place = f'#line {sample.line} "{sample.page}"'
            source += [f"void sample_{number}(void) {{", sample.given, "{", place, code, "}}"]
    compile_source(language, "\n".join(source), "-fsyntax-only")


@each_page(samples_in("python", "pycon"))
def test_python_runs(samples):
    names = {}
    for sample in samples:
        exec(sample.given, names)
        if sample.language == "python":
            exec(compile("\n" * (sample.line - 1) + sample.code, sample.page, "exec"), names)
            continue
        test = doctest.DocTestParser().get_doctest(sample.code, {}, "", sample.page, sample.line)
        test.globs = names
        runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
        assert runner.run(test, clear_globs=False).failed == 0


@each_page(samples_in("console"))
def test_commands_print_what_is_shown(samples):
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    for sample in samples:
        subprocess.run(["bash", "-ec", sample.given], check=True)
        for step in re.split(r"^\$ ", sample.code, flags=re.MULTILINE)[1:]:
            command, shown = re.split(r"(?<!\\)\n", step, maxsplit=1)
            done = subprocess.run(
                ["bash", "-o", "pipefail", "-c", command],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                errors="replace",
            )
            report = f"{sample.page}:{sample.line}: {command}\n{indent(done.stdout, '  ')}"
            if shown.strip():
                assert doctest.OutputChecker().check_output(shown, done.stdout, flags), report
            else:
                assert done.returncode == 0, report
