#!/usr/bin/env python3
"""Prints the machine's IPC over one second, through ctypes."""

import sys
import time
from ctypes import CDLL, POINTER, Structure, c_char, c_char_p, c_double, c_int, c_void_p

MACHINE, SYSTEM, MEASURED, MISSING = 0, 0, 0, 8


class Error(Structure):
    _fields_ = [("code", c_int), ("cause", c_char * 512), ("remedy", c_char * 512)]

    def __str__(self) -> str:
        return f"{self.cause.decode()}\n{self.remedy.decode()}"


class Result(Structure):
    _fields_ = [("value", c_double), ("amount", c_double), ("seconds", c_double), ("coverage", c_double),
                ("state", c_int), ("extent", c_int), ("reason", c_char_p)]


lib = CDLL("libpcmtop.so.0")
lib.pcmtop_open.argtypes = [c_int, c_int, c_char_p, POINTER(Error)]
lib.pcmtop_take.argtypes = [c_void_p, POINTER(Error)]
lib.pcmtop_get.argtypes = [c_void_p, c_void_p, c_void_p, c_char_p, c_int, c_int, POINTER(Result), POINTER(Error)]
lib.pcmtop_release.argtypes = lib.pcmtop_close.argtypes = [c_void_p]
lib.pcmtop_open.restype = lib.pcmtop_take.restype = c_void_p

error, ipc = Error(), Result()
machine = lib.pcmtop_open(MACHINE, 0, b"ipc", error) or sys.exit(str(error))
before = lib.pcmtop_take(machine, error) or sys.exit(str(error))
time.sleep(1)  # your work goes here
after = lib.pcmtop_take(machine, error) or sys.exit(str(error))
if lib.pcmtop_get(machine, before, after, b"ipc", SYSTEM, 0, ipc, error):
    sys.exit(str(error))
lib.pcmtop_release(before)
lib.pcmtop_release(after)
lib.pcmtop_close(machine)

if ipc.state == MISSING:
    sys.exit(f"IPC is missing: {ipc.reason.decode()}")
print(f"IPC {ipc.value:.3f}" + ("" if ipc.state == MEASURED else " (approximate)"))
