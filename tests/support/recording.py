"""Takes recordings apart and puts them together, from docs/recording.md alone."""

import ctypes
import json
import struct

MAGIC = b"\x89PCMTOP\n"
KEY, ADD = b"\x89KEY", b"\x89ADD"
CHECKSUM_FLAG = 201

zstd = ctypes.CDLL("libzstd.so.1")
POINTER, SIZE = ctypes.c_void_p, ctypes.c_size_t
zstd.ZSTD_createCCtx.restype = zstd.ZSTD_createDCtx.restype = POINTER
zstd.ZSTD_CCtx_setParameter.argtypes = [POINTER, ctypes.c_int, ctypes.c_int]
zstd.ZSTD_getFrameContentSize.argtypes = [POINTER, SIZE]
zstd.ZSTD_compress2.argtypes = [POINTER, POINTER, SIZE, POINTER, SIZE]
zstd.ZSTD_decompress_usingDict.argtypes = [POINTER, POINTER, SIZE, POINTER, SIZE, POINTER, SIZE]
COMPRESSOR, DECOMPRESSOR = zstd.ZSTD_createCCtx(), zstd.ZSTD_createDCtx()
zstd.ZSTD_CCtx_setParameter(COMPRESSOR, CHECKSUM_FLAG, 1)


def split(data):
    """Blocks and records alike, as (tag, bytes)."""
    at = 0
    while at < len(data):
        tag, length = struct.unpack_from("<4sI", data, at)
        yield tag, data[at + 8:at + 8 + length]
        at += 8 + length


def join(parts):
    return b"".join(struct.pack("<4sI", tag, len(body)) + body for tag, body in parts)


def unpack(data):
    """A list of (mark, content)."""
    blocks, content = [], b""
    for mark, frame in split(data[len(MAGIC) + 4:]):
        former = content if mark == ADD else b""
        room = ctypes.create_string_buffer(zstd.ZSTD_getFrameContentSize(frame, len(frame)))
        assert zstd.ZSTD_decompress_usingDict(DECOMPRESSOR, room, len(room), frame, len(frame), former,
                                              len(former)) == len(room)
        content = room.raw
        blocks.append((mark, content))
    return blocks


def compress(content):
    room = ctypes.create_string_buffer(2 * len(content) + 64)
    length = zstd.ZSTD_compress2(COMPRESSOR, room, len(room), content, len(content))
    return room.raw[:length]


def pack(blocks, version=2):
    return MAGIC + struct.pack("<I", version) + join((mark, compress(content)) for mark, content in blocks)


def header_of(data):
    return json.loads(dict(split(unpack(data)[0][1]))[b"HEAD"])


def with_header(data, header):
    text = header if isinstance(header, bytes) else json.dumps(header).encode()
    return pack([(KEY, join([(b"HEAD", text)])), *unpack(data)[1:]])


def numbers(body):
    value = shift = 0
    for byte in body:
        value, shift = value | (byte & 127) << shift, shift + 7
        if byte < 128:
            yield value
            value = shift = 0


def near(source, guess):
    folded = next(source)
    return (guess + (folded >> 1 ^ -(folded & 1))) % 2**64


def scale(step, now, before):
    shift = max(0, (now | before).bit_length() - 32)
    return step * (now >> shift) // (before >> shift) % 2**64 if before >> shift else 0


def steps(data):
    """For each snapshot, and each group in it: by how much its enabled time, running time and counts grew."""
    plan = header_of(data)["plan"]
    sizes = [2 + len(plan["shapes"][shape]["events"]) for shape in plan["groups"]["shape"]]
    groups = []
    for mark, content in unpack(data)[1:-1]:
        source = numbers(dict(split(content))[b"SNAP"])
        formers, groups = [[0] * size for size in sizes] if mark == KEY else groups, []
        _, enabled = next(source), near(source, 0)
        for _ in range(4 + 2 * len(sizes)):  # the other clocks, the flags, the statuses and the generations
            next(source)
        for was_enabled, was_running, *counts in formers:
            enabled = near(source, enabled)
            running = near(source, enabled if was_running == was_enabled else scale(was_running, enabled, was_enabled))
            groups.append([enabled, running, *(near(source, scale(count, running, was_running)) for count in counts)])
        assert next(source, None) is None
        yield groups
