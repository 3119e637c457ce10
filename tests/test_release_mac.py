"""Signing the macOS app, on a made-up one. These need the build's own requirements, in release/requirements.txt."""

import plistlib
import struct

import pytest

pytest.importorskip("apple_platform")
pytest.importorskip("macholib")

from release.contents import BuildError
from release.mac_app import sign_app
from release.mach_o import CPU_TYPES, PAGE_SIZE, headers
from release.signatures import signature_faults

PROGRAM = 2  # Mach-O's file type MH_EXECUTE
LIBRARY = 6  # Mach-O's file type MH_DYLIB
MODULES = b"frozen modules" * 2000


def mach_o(processor, kind, needs="/usr/lib/libSystem.B.dylib"):
    """A page of code, and a table of strings."""

    def segment(name, offset, size, sections=b""):
        fields = (0x19, 72 + len(sections), name, offset, PAGE_SIZE, offset, size, 5, 5, len(sections) // 80, 0)
        return struct.pack("<II16sQQQQIIII", *fields) + sections

    commands = [
        segment(b"__TEXT", 0, PAGE_SIZE, struct.pack("<16s16sQQI28x", b"__text", b"__TEXT", 4096, 16, 4096)),
        segment(b"__LINKEDIT", PAGE_SIZE, 16),
        struct.pack("<6I", 0x2, 24, PAGE_SIZE, 0, PAGE_SIZE, 16),
        struct.pack("<6I64s", 0xC, 88, 24, 0, 0, 0, needs.encode()),
    ]
    header = struct.pack("<8I", 0xFEEDFACF, CPU_TYPES[processor], 0, kind, 4, sum(map(len, commands)), 0, 0)
    return b"".join([header, *commands]).ljust(4096, b"\0") + processor.encode().ljust(PAGE_SIZE - 4096 + 16, b"\0")


def universal(kind):
    content = struct.pack(">II", 0xCAFEBABE, 2)
    for index, cpu in enumerate(CPU_TYPES.values()):
        content += struct.pack(">5I", cpu, 0, (1 + 2 * index) * PAGE_SIZE, PAGE_SIZE + 16, 14)
    for index, processor in enumerate(CPU_TYPES):
        content = content.ljust((1 + 2 * index) * PAGE_SIZE, b"\0") + mach_o(processor, kind)
    return content


@pytest.fixture
def app(tmp_path):
    files = {
        "Info.plist": plistlib.dumps({"CFBundleExecutable": "Tandem", "CFBundleIdentifier": "tandem-drive"}),
        "MacOS/Tandem": universal(PROGRAM).ljust(5 * PAGE_SIZE, b"\0") + MODULES,
        "Frameworks/both.dylib": universal(LIBRARY),
        "Frameworks/intel.dylib": mach_o("x86_64", LIBRARY, "@loader_path/both.dylib"),
        "Resources/coast.toml": b"name = 'Coast'",
    }
    for name, content in files.items():
        (path := tmp_path / "Tandem.app" / "Contents" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return tmp_path / "Tandem.app"


@pytest.mark.parametrize("processor", CPU_TYPES)
def test_the_app_is_signed_for_one_processor_and_its_modules_stay_in_place(app, processor):
    sign_app(app, processor)
    program = app / "Contents" / "MacOS" / "Tandem"
    assert program.read_bytes()[5 * PAGE_SIZE :].startswith(MODULES)
    assert [half.header.cputype for half in headers(program)] == [CPU_TYPES[processor]]
    assert (app / "Contents" / "Frameworks" / "intel.dylib").exists() == (processor == "x86_64")
    assert not list(signature_faults(app))


@pytest.mark.parametrize(
    ("name", "place", "fault"),
    [
        ("MacOS/Tandem", 6 * PAGE_SIZE, "Tandem has no valid signature"),
        ("Frameworks/both.dylib", 4096, "both.dylib has no valid signature"),
        ("Resources/coast.toml", 0, "Resources/coast.toml does not match the seal"),
        ("Info.plist", -1, "Info.plist does not match the program's signature"),
    ],
)
def test_one_changed_byte_is_found(app, name, place, fault):
    sign_app(app, "arm64")
    content = bytearray((path := app / "Contents" / name).read_bytes())
    content[place] = ord(" ")
    path.write_bytes(content)
    assert list(signature_faults(app)) == [fault]


def test_a_library_that_is_added_later_is_found(app):
    sign_app(app, "arm64")
    (app / "Contents" / "Frameworks" / "late.so").write_bytes(mach_o("arm64", LIBRARY))
    faults = ["late.so has no valid signature", "Frameworks/late.so does not match the seal"]
    assert list(signature_faults(app)) == faults


def test_a_missing_library_stops_the_build(app):
    (app / "Contents" / "Frameworks" / "arm.so").write_bytes(mach_o("arm64", LIBRARY, "@loader_path/intel.dylib"))
    with pytest.raises(BuildError, match=r"arm\.so needs @loader_path/intel\.dylib"):
        sign_app(app, "arm64")
