"""From portable IR to a library for one target."""

import multiprocessing
import platform
import re
import subprocess
import sys
import tempfile
import uuid
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from llvmlite import binding

from .._abi.targets import Target, archive_file, import_file, name_in_game

_ADVANCE = "waveloom_advance"
_AVX2_CPU = "x86-64-v3"
_NO_AVX2 = "define i1 @waveloom_has_avx2() { ret i1 false }"
# All that x86-64-v3 adds: FMA, MOVBE, OSXSAVE, AVX and F16C; BMI1, AVX2 and BMI2; LZCNT; and a system that saves YMM.
_ASK_FOR_AVX2 = """
define internal i1 @has(i32 %leaf, i32 %b, i32 %c) {
  %all = call {i32, i32, i32, i32} asm "cpuid", "={ax},={bx},={cx},={dx},{ax},{cx}"(i32 %leaf, i32 0)
  %ebx = extractvalue {i32, i32, i32, i32} %all, 1
  %ecx = extractvalue {i32, i32, i32, i32} %all, 2
  %in.b = and i32 %ebx, %b
  %in.c = and i32 %ecx, %c
  %has.b = icmp eq i32 %in.b, %b
  %has.c = icmp eq i32 %in.c, %c
  %has = and i1 %has.b, %has.c
  ret i1 %has
}
define i1 @waveloom_has_avx2() {
  %avx = call i1 @has(i32 1, i32 0, i32 u0x38401000)
  br i1 %avx, label %more, label %no
more:
  %saved = call {i32, i32} asm sideeffect "xgetbv", "={ax},={dx},{cx}"(i32 0)
  %eax = extractvalue {i32, i32} %saved, 0
  %states = and i32 %eax, 6
  %ymm = icmp eq i32 %states, 6
  %avx2 = call i1 @has(i32 7, i32 u0x128, i32 0)
  %lzcnt = call i1 @has(i32 u0x80000001, i32 0, i32 u0x20)
  %both = and i1 %avx2, %lzcnt
  %all = and i1 %both, %ymm
  ret i1 %all
no:
  ret i1 false
}
"""
# Asking the processor is slow under a hypervisor, so a search asks once, and keeps the answer in its first word.
_CHOOSE = """
declare hidden i64 @advance.avx2(ptr, i64, i64)
declare i64 @advance.plain(ptr, i64, i64)
define i64 @waveloom_advance(ptr %search, i64 %work, i64 %decisions) {
  %answer = load i64, ptr %search
  %has = icmp ne i64 %answer, 0
  %advance = select i1 %has, ptr @advance.avx2, ptr @advance.plain
  %status = call i64 %advance(ptr %search, i64 %work, i64 %decisions)
  ret i64 %status
}
"""
# All that code for Windows takes from the C runtime. A stack there grows only if its pages are touched in order, so a
# function with a frame of over a page first calls __chkstk with the size in RAX. That may change only R10 and R11.
_WINDOWS_RUNTIME = """
.globl __chkstk, _fltused
__chkstk:
  lea 8(%rsp), %r10
  mov %r10, %r11
  sub %rax, %r11
1:
  sub $4096, %r10
  cmp %r11, %r10
  cmovb %r11, %r10
  test %al, (%r10)
  cmp %r11, %r10
  ja 1b
  ret
.data
_fltused: .long 0
"""


def objects(portable: str, target: Target, exports: list[str], checked: bool = False) -> list[bytes]:
    """On x86-64, the search is compiled a second time for AVX2. The checked build keeps to the plainest processor."""
    speed = 1 if checked else 2
    if checked or not (target.triple.startswith("x86_64") and platform.machine() in ("x86_64", "AMD64")):
        return [_object([portable, _NO_AVX2], target, target.cpu, exports, speed)]
    plain, fast = (
        portable.replace(f"define i64 @{_ADVANCE}(", f"define {renamed}(") + f"declare i64 @{_ADVANCE}(ptr, i64, i64)"
        for renamed in ("i64 @advance.plain", "hidden i64 @advance.avx2")
    )
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        second = pool.submit(_object, [fast, _NO_AVX2], target, _AVX2_CPU, ["advance.avx2"], speed)
        return [_object([plain, _ASK_FOR_AVX2, _CHOOSE], target, target.cpu, exports, speed), second.result()]


def joined(texts: Iterable[str]) -> str:
    """As one module that names no target."""
    whole = binding.parse_assembly("")
    for text in texts:
        whole.link_in(binding.parse_assembly(re.sub(r"^target .*", "", text, flags=re.MULTILINE)))
    return str(whole)


def _object(texts: list[str], target: Target, cpu: str, exports: list[str], speed: int) -> bytes:
    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    binding.initialize_native_asmparser()
    relocation = "static" if target.triple.startswith("wasm") else "pic"
    machine = binding.Target.from_triple(target.triple).create_target_machine(
        cpu, target.features, opt=speed, reloc=relocation, codemodel="default", printmc=False
    )
    header = f'target triple = "{target.triple}"\ntarget datalayout = "{machine.target_data}"\n'
    module, *others = (binding.parse_assembly(header + _freestanding(text)) for text in texts)
    for other in others:
        module.link_in(other)
    for value in *module.functions, *module.global_variables:
        if not value.is_declaration and value.name not in exports:
            value.linkage = "internal"
    options = binding.create_pipeline_tuning_options(speed)
    options.loop_vectorization = False  # most loops are over a few words, where its set-up costs more than it saves
    passes = binding.create_pass_builder(machine, options)
    passes.getModulePassManager().run(module, passes)
    return bytes(machine.emit_object(module))


def _freestanding(text: str) -> str:
    """Keeps LLVM from turning loops into calls of `memset` and `memcpy`, so that the library needs no other."""
    return re.sub(r"^(define .*\))( [^(){}]*)?\{$", r'\1 nounwind "no-builtins"\2{', text, flags=re.MULTILINE)


def _zig(words: list[str], folder: str) -> None:
    subprocess.run([sys.executable, "-m", "ziglang", *words], cwd=folder, check=True)


def link(parts: list[bytes], target: Target, exports: list[str], library: Path) -> None:
    """Writes the shared library last, and beside it what a C programmer may link with."""
    with tempfile.TemporaryDirectory() as folder:
        names = [f"part{number}.o" for number in range(len(parts))]
        for name, part in zip(names, parts, strict=True):
            Path(folder, name).write_bytes(part)
        made, archive_format, products = name_in_game(target), "gnu", {archive_file(library): "static.a"}
        if "windows" in target.triple:
            Path(folder, "runtime.s").write_text(_WINDOWS_RUNTIME, "ascii")
            _zig(["clang", "-target", target.triple, "-c", "runtime.s", "-o", "runtime.o"], folder)
            words = ["lld-link", "/dll", "/noentry", "/nodefaultlib", "/brepro", f"/out:{made}", "/implib:import.lib"]
            words += [f"/export:{name}" for name in exports]
            names.append("runtime.o")  # which a linker takes from the static library only if nothing before has it
            archive_format, products[import_file(library)] = "coff", "import.lib"
        elif "apple" in target.triple:
            words = [
                "cc",
                "-target",
                target.zig,
                "-shared",
                "-nostdlib",
                f"-Wl,-install_name,@rpath/{made}",
                "-o",
                made,
            ]
            archive_format = "darwin"
        elif "wasm" in target.triple:
            words = ["wasm-ld", "--no-entry", "--strip-all", "--stack-first", "--export=__heap_base", "-o", made]
            words += [f"--export={name}" for name in exports]
        else:
            words = ["ld.lld", "-shared", "--no-undefined", "-z", "noexecstack", "-Bsymbolic", "-soname", made]
            words += ["-z", "max-page-size=65536", "-o", made]  # Android's pages may have 16 KB, and Linux's 64
        _zig([*words, *names], folder)
        _zig(["ar", f"--format={archive_format}", "rcsD", "static.a", *names], folder)
        library.parent.mkdir(parents=True, exist_ok=True)
        for path, name in (products | {library: made}).items():
            draft = path.with_suffix(f".{uuid.uuid4().hex}.part")
            draft.write_bytes(Path(folder, name).read_bytes())
            draft.replace(path)
