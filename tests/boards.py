"""Exported code, compiled for this computer or for a simulated ATmega328P."""

import ctypes
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

STRICT = ["-Wall", "-Wextra", "-Werror", "-pedantic"]
AVR = ["-mmcu=atmega328p", "-DF_CPU=16000000UL", "-Os", "-ffunction-sections", "-Wl,--gc-sections"]
ARDUINO = Path("/usr/share/arduino/hardware/arduino/avr")
PLAYER = """
#include <avr/interrupt.h>
#include <avr/pgmspace.h>
#include <avr/sleep.h>
#include "%s"
static const float readings[] PROGMEM = {%s};
static void say(const void *bytes, int count) {
  for (int n = 0; n < 2 * count; n++) {
    loop_until_bit_is_set(UCSR0A, UDRE0);
    UDR0 = "0123456789abcdef"[((const unsigned char *)bytes)[n / 2] >> (n %% 2 ? 0 : 4) & 15];
  }
}
int main(void) {
  UCSR0B = _BV(TXEN0);
  TCCR1B = _BV(CS11); /* a tick is 8 cycles */
  for (unsigned n = 0; n < sizeof readings / 4; n += 2) {
    float read[2] = {pgm_read_float(readings + n), pgm_read_float(readings + n + 1)};
    TCNT1 = 0;
    float force = poise_step(read);
    unsigned ticks = TCNT1;
    say(&force, 4), say(&ticks, 2);
    loop_until_bit_is_set(UCSR0A, UDRE0);
    UDR0 = '\\n';
  }
  cli();
  sleep_mode();
}
"""


def tool(*line):
    if not shutil.which(line[0]):
        pytest.skip(f"{line[0]} is not installed")
    done = subprocess.run(line, capture_output=True, text=True, timeout=60)
    assert done.returncode == 0, done.stderr[:2000]
    return done.stdout + done.stderr


def loaded(header):
    """`poise_reset` and `poise_step`, as Python functions."""
    library = Path(header).with_suffix(".so").resolve()
    tool("cc", "-std=c99", *STRICT, "-O2", "-fPIC", "-shared", "-xc", header, "-o", library)
    code = ctypes.CDLL(str(library))
    code.poise_step.restype = ctypes.c_float
    return code.poise_reset, lambda read: code.poise_step((ctypes.c_float * len(read))(*read))


def sizes(program):
    """Bytes of flash, and of RAM that is not stack."""
    text, data, zeroed = map(int, tool("avr-size", program).splitlines()[1].split()[:3])
    return text + data, data + zeroed


def footprint(header):
    """With the float library and the start-up code. RAM has every function's stack on top."""
    Path("least.c").write_text(
        f'#include "{header}"\nvolatile float v;\n'
        "int main(void) { poise_reset(); for (;;) { float m[2] = {v, v}; v = poise_step(m); } }\n"
    )
    tool("avr-gcc", "-std=c99", *STRICT, *AVR, "-fstack-usage", "-c", "least.c")
    tool("avr-gcc", *AVR, "least.o", "-o", "least.elf")
    flash, ram = sizes("least.elf")
    return flash, ram + sum(map(int, re.findall(r"\t(\d+)\t", Path("least.su").read_text())))


def simulated(header, readings):
    """The forces, and the seconds that each step takes at 16 MHz."""
    numbers = ", ".join(f"{value:.9g}" for value in readings.flat)
    Path("player.c").write_text(PLAYER % (header, numbers))
    tool("avr-gcc", "-std=gnu99", *AVR, "player.c", "-o", "player.elf")
    said = tool("simavr", "-m", "atmega328p", "-f", "16000000", "player.elf")
    found = np.frombuffer(bytes.fromhex("".join(re.findall("[0-9a-f]{12}", said))), "<f4,<u2")
    return found["f0"], found["f1"] * 8 / 16e6


def built(sketch):
    """Against Arduino's core, as its editor does."""
    core = ARDUINO / "cores/arduino"
    if not core.exists():
        pytest.skip("Arduino's core is not installed")
    flags = [*AVR, "-I", core, "-I", ARDUINO / "variants/standard"]
    tool("avr-g++", "-std=gnu++11", "-Wall", "-Wextra", "-Werror", *flags, "-xc++", "-c", sketch)
    parts = "main.cpp wiring.c hooks.c HardwareSerial.cpp HardwareSerial0.cpp Print.cpp abi.cpp"
    sources = [core / name for name in parts.split()]
    tool(
        "avr-gcc",
        "-w",
        "-std=gnu++11",
        *flags,
        *sources,
        Path(sketch).with_suffix(".o"),
        "-o",
        "sketch.elf",
    )
    return sizes("sketch.elf")


MOCK = """
#include <math.h>
#include <stdio.h>
#define PROGMEM
#define pgm_read_byte(at) (*(at))
#define F(text) ((const __FlashStringHelper *)(text))
struct __FlashStringHelper;
extern "C" { unsigned long now; long counts[2]; float driven; int stopped, key = -1; }
static unsigned long micros() { return now; }
static struct {
  FILE *file;
  void begin(long) { file = fopen("serial.txt", "w"); setvbuf(file, 0, _IONBF, 0); }
  int read() { int got = key; key = -1; return got; }
  void flush() {}
  void print(char c) { fputc(c, file); }
  void print(long n) { fprintf(file, "%ld", n); }
  void print(unsigned long n) { print((long)n); }
  void println(long n) { fprintf(file, "%ld\\r\\n", n); }
  void println(const __FlashStringHelper *s) { fprintf(file, "%s\\r\\n", (const char *)s); }
} Serial;
extern "C" { void setup(); void loop(); }
"""
FILLED_IN = {
    "positionCounts() { return 0; }": "positionCounts() { return counts[0]; }",
    "angleCounts() { return 0; }": "angleCounts() { return counts[1]; }",
    "{ (void)input; }": "{ driven = input; stopped = 0; }",
    "stopMotor() {}": "stopMotor() { driven = 0; stopped = 1; }",
}


def mocked(sketch, rig, typed, sign=1):
    """A sketch on this computer, as a `control` for the second simulator. It prints serial.txt."""
    text = Path(sketch).read_text()
    for stub, filled in FILLED_IN.items():
        text = text.replace(stub, filled)
    Path("Arduino.h").write_text(MOCK)
    Path("filled.cpp").write_text(text)
    library = Path(f"{Path(sketch).stem}-{typed}-{sign}.so").resolve()
    tool("c++", "-I.", "-fPIC", "-shared", "filled.cpp", "-o", library)
    code = ctypes.CDLL(str(library))
    counts = (ctypes.c_long * 2).in_dll(code, "counts")
    code.setup()
    keys = list(f"{typed}\n".encode())

    def control(time, position, angle):
        ctypes.c_ulong.in_dll(code, "now").value = round(time * 1e6)
        counts[0] = round(sign * position / rig["position_resolution"])
        counts[1] = round((angle - np.pi) / 2 / np.pi * rig["encoder_counts"])
        ctypes.c_int.in_dll(code, "key").value = keys.pop(0) if keys else -1
        code.loop()
        return ctypes.c_float.in_dll(code, "driven").value

    return control
