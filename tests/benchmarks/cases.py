# SPDX-License-Identifier: LGPL-2.1-or-later
"""What the benchmark measures."""

import importlib.util
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from samples import lens

SIZES = {
    "480p": (640, 480),
    "1080p": (1920, 1080),
    "4K": (3840, 2160),
    "8K": (7680, 4320),
}

# Formats, with the width of a frame that is not 1080p after an @.
PAIRS = """
    NV12:BGRx I420:BGRx YUY2:BGRx UYVY:BGRx P010_10LE:BGRx NV12:RGB
    BGRx:NV12 BGRx:I420 BGRx:YUY2 BGRx:UYVY BGRx:P010_10LE RGB:I420
    NV12:I420 I420:NV12 YUY2:NV12 UYVY:I420 I420:YUY2 P010_10LE:NV12
    NV12:NV12@1280 I420:I420@960 BGRx:BGRx@960 NV12:BGRx@640
    BGRx:BGRx@1366 BGRx:BGRx@854 BGRx:BGRx@416 BGRx@1366:BGRx BGRx@854:BGRx
    I420:I420@1366 I420:I420@854 I420:I420@416 I420@1366:I420 I420@416:I420
    NV12:NV12@854 NV12@854:NV12 YUY2:YUY2@1366
""".split()
NOT_IN_LIBYUV = {
    "BGRx:P010_10LE",
    "P010_10LE:NV12",
    "NV12:BGRx@640",
    "YUY2:YUY2@1366",
}

BUS_LIMIT = "limit: pinned upload and download"
CUDA = "video/x-raw(memory:CUDAMemory)"
COLD = {"POCL_KERNEL_CACHE": "0", "CUDA_CACHE_DISABLE": "1"}
SCRATCH = tempfile.TemporaryDirectory()

# With FFmpeg's match, where it has one.
KERNELS = {
    "invert": "",
    "threshold": "",
    "sobel": "sobel_opencl",
    "blur": "avgblur_opencl=2",
    "blur, radius 15": "avgblur_opencl=15",
    "blur, radius 100": "",
    "gaussian": "",
    "median": "",
    "erode": "erosion_opencl",
    "dilate": "dilation_opencl",
    "sharpen": "unsharp_opencl=3:3",
    "convolve": "convolution_opencl",
    "denoise": "",
    "histogram": "",
    "histogram3d": "",
}


@dataclass
class Case:
    table: str
    name: str
    command: list[str]
    environment: dict[str, str] = field(default_factory=dict)
    once: bool = False


class Machine:
    def __init__(self, build: Path) -> None:
        self.build = build
        self.program = str(build / "tests" / "measure")
        self.layer = str(build / "tests" / "faults" / "libclfaults.so")
        self.environment = {"GST_PLUGIN_PATH": str(build / "gst")}
        self.cores = len(os.sched_getaffinity(0))
        listed = subprocess.check_output(
            [self.program], env=os.environ | self.environment, text=True
        ).splitlines()
        self.types = [line.split()[0] for line in listed]
        self.names = [line.split(maxsplit=1)[1] for line in listed]

    def command(self, size: tuple[int, int], **options: object) -> list[str]:
        options |= {"width": size[0], "height": size[1]}
        return [self.program] + [
            f"--{key.replace('_', '-')}={value}"
            for key, value in options.items()
        ]

    def selections(self) -> Iterator[tuple[str, str]]:
        """Each device alone, and all together: a label and a property."""
        for index, kind in enumerate(self.types):
            yield f"{kind.upper()} {index}", f"devices={index}"
        if len(self.types) > 1:
            yield "all devices", "devices=all"


def gray(table: str, machine: Machine) -> Iterator[Case]:
    def case(name: str, **options: object) -> Case:
        return Case(table, name, machine.command(SIZES[table], **options))

    for label, devices in machine.selections():
        yield case(label, element=f"clgrayscale {devices}")
    if len(machine.types) > 1:
        yield case("round-robin", element="clgrayscale scheduler=round-robin")
    label, devices = next(machine.selections())
    yield case(
        f"{label}, frames-per-device=1",
        element=f"clgrayscale {devices} frames-per-device=1",
    )

    for threads in sorted({1, machine.cores}):
        suffix = f"{threads} thread{'s' * (threads > 1)}"
        yield case(
            f"videoconvert, {suffix}",
            element=f"videoconvert n-threads={threads}"
            " ! video/x-raw,format=GRAY8,colorimetry=1:4:0:0",
            check="near-gray",
            source="foreign",
        )
        yield case(f"libyuv, {suffix}", peer="libyuv", threads=threads)

    if table == "480p":
        for label, devices in machine.selections():
            yield case(
                f"{label}, 16 pipelines",
                element=f"clgrayscale {devices}",
                pipelines=16,
                buffers=30,
            )
    if "gpu" in machine.types:
        yield case("limit: pinned upload", peer="upload")
    yield case("limit: memory", peer="memory", threads=machine.cores)


def parse_frame(text: str) -> tuple[str, int, int]:
    name, _, given = text.partition("@")
    width = int(given or 1920)
    return name, width, round(width * 9 / 32) * 2


def conversion(pair: str, machine: Machine, peers: bool) -> Iterator[Case]:
    source, from_width, from_height = parse_frame(pair.split(":")[0])
    target, width, height = parse_frame(pair.split(":")[1])
    caps = f"video/x-raw,format={target},width={width},height={height}"

    def case(name: str, **options: object) -> Case:
        return Case(
            f"{source} at {from_height}p to {target} at {height}p",
            name,
            machine.command(
                (from_width, from_height),
                format=source,
                to_format=target,
                to_width=width,
                to_height=height,
                buffers=40,
                warm_up=0.2,
                seconds=0.5,
                **options,
            ),
        )

    if not peers:
        element = f"clconvert devices=gpu ! {caps}"
        yield case("clconvert", element=element, check="converted")
        yield case(BUS_LIMIT, peer="upload")
        return

    yield case("clconvert", element=f"clconvert ! {caps}", check="converted")
    yield case(
        "videoconvertscale",
        element=f"videoconvertscale n-threads={machine.cores} ! {caps}",
        check="none",
        source="foreign",
    )
    if pair not in NOT_IN_LIBYUV:
        yield case("libyuv", peer="libyuv", threads=machine.cores)
    yield case("libswscale", peer="swscale", threads=machine.cores)


def conversions(peers: bool, machine: Machine) -> Iterator[Case]:
    """Beside other converters, or on the GPU beside the limit of its bus."""
    for pair in PAIRS if peers or "gpu" in machine.types else []:
        yield from conversion(pair, machine, peers)


def hdr(machine: Machine) -> Iterator[Case]:
    table = "4K P010 in PQ to 1080p NV12 in BT.709"
    caps = "video/x-raw,format=NV12,width=1920,height=1080,colorimetry=bt709"
    command = partial(
        machine.command,
        SIZES["4K"],
        format="P010_10LE",
        colorimetry="bt2100-pq",
        to_format="NV12",
        to_width=1920,
        to_height=1080,
        buffers=12,
    )

    for label, devices in machine.selections():
        element = f"clconvert {devices} ! {caps}"
        yield Case(table, label, command(element=element, check="none"))
    if "gpu" in machine.types:
        yield Case(table, BUS_LIMIT, command(peer="upload"))
    if shutil.which("ffmpeg"):
        # zscale cannot read P010, so it gets the same samples in planes.
        chain = (
            "zscale=w=1920:h=1080:f=bilinear:tin=smpte2084:pin=bt2020"
            ":min=bt2020nc:rin=tv:t=smpte2084:p=bt2020:m=bt2020nc,"
            "zscale=t=linear:npl=203,format=gbrpf32le,zscale=p=bt709,"
            "tonemap=hable:desat=0:peak=4.9,zscale=t=bt709:m=bt709:r=tv,"
            "format=yuv420p"
        )
        peer = script("ffmpeg.py", "3840x2160", "yuv420p10le", chain)
        yield Case(table, "FFmpeg", peer)


def turning(machine: Machine) -> Iterator[Case]:
    def case(name: str, line: str, **options: object) -> Case:
        command = machine.command(
            SIZES["1080p"],
            element=f"{line} ! video/x-raw,format=NV12,width=720,height=1280",
            format="NV12",
            check="none",
            buffers=40,
            **options,
        )
        return Case("1080p NV12 on its side, to 720x1280", name, command)

    for label, devices in machine.selections():
        yield case(label, f"clconvert video-direction=90r {devices}")
    yield case(
        "videoflip ! videoconvertscale",
        "videoflip video-direction=90r ! queue ! "
        f"videoconvertscale n-threads={machine.cores}",
        source="foreign",
    )


def compositing(machine: Machine) -> Iterator[Case]:
    # A disc with a soft edge, which is sent once and then repeated.
    logo = (
        "videotestsrc num-buffers=1 pattern=ball background-color=0"
        " ! video/x-raw,format=RGBA,width=400,height=200,framerate=25/1"
        " ! mix.sink_99 mix."
    )
    on_top = (
        "sink_99::xpos=3400 sink_99::ypos=40 sink_99::zorder=9"
        " sink_99::repeat-after-eos=true"
    )
    jobs = [(f"A wall of {n}", n, "1080p", "") for n in (4, 16, 64)]
    jobs.append(("4K with a logo", 1, "4K", f"{on_top} {logo}"))

    for table, inputs, size, more in jobs:
        width, height = SIZES[size]
        caps = f"video/x-raw,format=NV12,width={width},height={height}"
        command = partial(
            machine.command,
            format="NV12",
            to_format="NV12",
            to_width=width,
            to_height=height,
        )
        mix = partial(
            command, SIZES[size], inputs=inputs, buffers=max(48 // inputs, 8)
        )
        for label, devices in machine.selections():
            element = f"clcompositor name=mix {devices} {more} ! {caps}"
            yield Case(table, label, mix(element=element))

        # It cannot blend alpha into an output that has none.
        last = f"videoconvert n-threads={machine.cores} ! " * bool(more)
        element = f"compositor name=mix {more} ! {last}{caps}"
        yield Case(table, "compositor", mix(element=element, source="foreign"))
        if "gpu" in machine.types:
            stacked = (width, height * inputs)
            yield Case(
                table, BUS_LIMIT, command(stacked, peer="upload", buffers=4)
            )


def tensors(machine: Machine) -> Iterator[Case]:
    table = "1080p NV12 to a letterbox of 640x640 float32"
    element = "cltensor width=640 height=640 fit=letterbox"

    # That picture has the tensor's bytes.
    command = partial(
        machine.command,
        SIZES["1080p"],
        format="NV12",
        to_format="RGBA",
        to_width=640,
        to_height=3 * 640,
        buffers=40,
        check="tensor",
    )
    for label, devices in machine.selections():
        yield Case(table, label, command(element=f"{element} {devices}"))
        narrow = f"{element} {devices} antialias=false"
        yield Case(table, f"{label}, antialias=false", command(element=narrow))
    if importlib.util.find_spec("cv2"):
        yield Case(table, "OpenCV", script("opencv.py", "tensor", "0"))
    if importlib.util.find_spec("gi"):
        yield Case(table, "videoconvertscale, NumPy", script("stock_tensor.py"))
    if "gpu" in machine.types:
        yield Case(table, BUS_LIMIT, command(peer="upload"))


def make_clip(machine: Machine, size: str) -> Path:
    """Two seconds of H.264, which are kept in the build folder."""
    path = machine.build / f"{size}.h264"
    width, height = SIZES[size]
    line = (
        "videotestsrc num-buffers=60 pattern=pinwheel horizontal-speed=8"
        f" ! video/x-raw,format=I420,width={width},height={height}"
        " ! x264enc speed-preset=ultrafast"
        " ! video/x-h264,stream-format=byte-stream ! filesink"
    )
    if not path.exists():
        command = ["gst-launch-1.0", "-q", *line.split(), f"location={path}"]
        subprocess.run(command, check=True)
    return path


def decoders(machine: Machine) -> Iterator[Case]:
    """Behind NVIDIA's decoder, by way of CUDA memory and of system memory."""

    def case(table: str, name: str, line: str) -> Case:
        return Case(table, name, machine.command((1, 1), line=line, seconds=2))

    def decode(size: str, memory: str) -> str:
        source = f"multifilesrc location={make_clip(machine, size)} loop=true"
        return f"{source} ! h264parse ! nvh264dec ! {memory}"

    rgb = "video/x-raw,format=RGB,width=640,height=360 ! fakesink "
    tensor = "cltensor width=640 height=640 fit=letterbox ! fakesink "
    grid = " ".join(
        f"sink_{i}::xpos={i % 4 * 480} sink_{i}::ypos={i // 4 * 270}"
        f" sink_{i}::width=480 sink_{i}::height=270"
        for i in range(16)
    )
    small = "Six decoders at 4K to 640x360 RGB, in all"
    for label, memory in (("CUDA memory", CUDA), ("system", "video/x-raw")):
        six, sixteen = decode("4K", memory), decode("1080p", memory)
        yield case(small, label, f"{six} ! clconvert ! {rgb}" * 6)
        yield case(
            "Sixteen decoders at 1080p into a wall",
            label,
            f"{sixteen} ! mix. " * 16
            + f"clcompositor name=mix {grid} ! video/x-raw ! fakesink",
        )
    stock = "cudascale ! cudaconvert ! cudadownload"
    yield case(small, stock, f"{decode('4K', CUDA)} ! {stock} ! {rgb}" * 6)

    # By way of system memory, so many decoders that run freely starve each
    # other in NVIDIA's driver.
    table = "Sixteen decoders at 1080p into tensors, in all"
    sixteen = decode("1080p", CUDA)
    yield case(table, "CUDA memory", f"{sixteen} ! {tensor}" * 16)
    yield case(table, "the decoders alone", f"{sixteen} ! fakesink " * 16)


def surfaces(machine: Machine) -> Iterator[Case]:
    """From CUDA memory to CUDA memory."""
    table = "4K NV12 in CUDA memory"
    source = (
        "videotestsrc num-buffers=1"
        " ! video/x-raw,format=NV12,width=3840,height=2160"
        f" ! cudaupload ! {CUDA} ! imagefreeze ! {CUDA}"
    )
    invert = (
        "kernel void k (read_only image2d_t a, write_only image2d_t b) {"
        " int2 at = (int2) (get_global_id (0), get_global_id (1));"
        " write_imagef (b, at, 1 - read_imagef (a, at)); }"
    )
    for name, element in (
        ("a user's invert", f'clfilter formats=NV12 source="{invert}"'),
        ("invert, by way of RGB", "clfilter kernel=invert"),
        ("clgrayscale", "clgrayscale"),
    ):
        line = f"{source} ! {element} ! {CUDA},format=NV12 ! fakesink"
        yield Case(table, name, machine.command((1, 1), line=line))
    limit = machine.command(
        SIZES["4K"],
        peer="upload",
        format="NV12",
        to_format="NV12",
        to_width=3840,
        to_height=2160,
    )
    yield Case(table, BUS_LIMIT, limit)


def cuda(machine: Machine) -> Iterator[Case]:
    found = subprocess.run(
        ["gst-inspect-1.0", "--exists", "nvh264dec"], check=False
    )
    if found.returncode == 0:
        yield from decoders(machine)
        yield from surfaces(machine)


def sources(machine: Machine) -> Iterator[Case]:
    def case(name: str, devices: str, size: str = "4K", **more: object) -> Case:
        width, height = SIZES[size]
        width -= bool(more.pop("odd", False))
        command = machine.command(
            (width, height), element=f"clgrayscale {devices}", **more
        )
        return Case("4K, other sources", name, command)

    for label, devices in machine.selections():
        yield case(f"{label}, foreign buffers", devices, source="foreign")
        yield case(
            f"{label}, never recurring", devices, source="fresh", seconds=2
        )
        if devices != "devices=all":
            yield case(f"{label}, width 3839", devices, odd=True)
    yield case("live at 60 frames/s", "", rate=60, warm_up=1, seconds=5)


def script(name: str, *arguments: str) -> list[str]:
    return [sys.executable, str(Path(__file__).with_name(name)), *arguments]


def kernel_cases(row: str, machine: Machine, peers: bool) -> Iterator[Case]:
    name, _, radius = row.partition(", radius ")
    table = f"{row} at 1080p"
    element = f"clfilter kernel={name}"
    if radius:
        element += f" parameters=p,radius={radius}"
    if name == "convolve":
        element += ' parameters="p,mask=<1,2,0,-1,4,3,0,-2,1>"'

    kind = "cpu" if peers else "gpu"
    command = machine.command(
        SIZES["1080p"],
        element=f"{element} devices={kind}",
        check="none" if radius else name,
        buffers=8 if name == "denoise" and peers else 32,
        warm_up=0.2,
    )
    yield Case(table, kind.upper(), command)
    if name.startswith("histogram") or name == "invert":
        # A frame from a pool with a limit is copied to be handed on.
        foreign = [*command, "--source=foreign"]
        yield Case(table, f"{kind.upper()}, foreign buffers", foreign)
    if peers and importlib.util.find_spec("cv2"):
        yield Case(table, "OpenCV", script("opencv.py", name, radius or "2"))
    if peers and KERNELS[row] and shutil.which("ffmpeg"):
        chain = f"hwupload,{KERNELS[row]},hwdownload,format=rgba"
        command = script("ffmpeg.py", "1920x1080", "rgba", chain)
        yield Case(table, "FFmpeg", command)


def kernels(peers: bool, machine: Machine) -> Iterator[Case]:
    """On the CPU beside the peers that are installed, or on the GPU."""
    for row in KERNELS if peers or "gpu" in machine.types else []:
        yield from kernel_cases(row, machine, peers)


def algorithms(machine: Machine) -> Iterator[Case]:
    """The kernels that have a peer in GStreamer, a table or a state."""
    width, height = SIZES["1080p"]
    table = Path(SCRATCH.name) / "lens.bin"
    table.write_bytes(lens())
    command = partial(machine.command, SIZES["1080p"], buffers=32, check="none")
    balance = "contrast=1.2,hue=0.1,saturation=1.3"
    for name, parameters in (
        ("balance", balance),
        ("remap", f"map=file:{table}"),
        ("background", "rate=0.05"),
    ):
        title = f"{name} at 1080p"
        element = f'clfilter kernel={name} parameters="p,{parameters}"'
        for label, devices in machine.selections():
            yield Case(title, label, command(element=f"{element} {devices}"))
        if name == "balance":
            peer = f"videobalance {balance.replace(',', ' ')}"
            stock = command(element=peer, pipelines=machine.cores, buffers=8)
            yield Case(title, "videobalance on each core", stock)
        elif importlib.util.find_spec("cv2"):
            yield Case(title, "OpenCV", script("opencv.py", name, "0"))

    # That picture has the bytes of an output and its state.
    if "gpu" in machine.types:
        limit = machine.command(
            SIZES["1080p"],
            peer="upload",
            to_format="GRAY8",
            to_width=width,
            to_height=7 * height,
        )
        yield Case("background at 1080p", BUS_LIMIT, limit)


def habits(machine: Machine) -> Iterator[Case]:
    """Three ways to write invert, on the first device."""
    at = "int x = get_global_id (0), y = get_global_id (1);"
    pointers = "global const uchar4 *a, global uchar4 *b, int width, int height"
    flip = "(uchar4) (255, 255, 255, 0)"
    for name, arguments, body in (
        ("pointers", pointers, f"x += y * width; b[x] = a[x] ^ {flip};"),
        (
            "images",
            "read_only image2d_t a, write_only image2d_t b",
            "float4 p = read_imagef (a, (int2) (x, y));"
            "write_imagef (b, (int2) (x, y), (float4) (1 - p.xyz, p.w));",
        ),
        (
            "a tile in local memory",
            pointers,
            "local uchar4 tile[16][16];"
            "int u = get_local_id (0), v = get_local_id (1);"
            "tile[v][u] = a[min (y ^ 15, height - 1) * width + (x ^ 15)];"
            "barrier (CLK_LOCAL_MEM_FENCE); if (y < height)"
            f"b[y * width + x] = tile[15 - v][15 - u] ^ {flip};",
        ),
    ):
        element = "clfilter devices=0"
        element += " group-size=16x16" if "local" in body else ""
        element += f' source="kernel void k ({arguments}) {{ {at} {body} }}"'
        command = machine.command(
            SIZES["1080p"], element=element, format="RGBA", check="invert"
        )
        yield Case("A user's invert at 1080p, in RGBA", name, command)


def cells(machine: Machine) -> Iterator[Case]:
    table = "histogram3d with 100³ cells at 1080p"
    command = partial(
        machine.command,
        SIZES["1080p"],
        element="clfilter kernel=histogram3d parameters=p,bins=100",
        check="histogram3d",
        buffers=24,
    )
    yield Case(table, "all devices", command())
    yield Case(
        table,
        "live at 25 frames/s for 60 s",
        command(rate=25, seconds=60),
        once=True,
    )


def chains(machine: Machine) -> Iterator[Case]:
    """On the first device, which is the GPU where there is one."""

    def case(name: str, *parts: str, **options: object) -> Case:
        line = " ! ".join(
            f"{part} devices=0" if part.startswith("cl") else part
            for part in parts
        )
        command = machine.command(
            SIZES["4K"], element=line, buffers=32, **options
        )
        return Case("Chains at 4K", name, command)

    invert = "clfilter kernel=invert"
    apart = [f"{invert} fuse=false"] * 4
    yield case("one invert", invert, check="invert")
    yield case("motion", "clfilter kernel=motion", check="none")
    yield case("four inverts", *[invert] * 4, check="none")
    yield case("four inverts, fuse=false", *apart, check="none")

    nv12 = {"format": "NV12", "to_format": "NV12"}
    nv12 |= {"to_width": "3840", "to_height": "2160"}
    yield case(
        "NV12 through blur",
        "clconvert",
        "clfilter kernel=blur",
        "clconvert",
        "video/x-raw,format=NV12",
        check="none",
        **nv12,
    )
    if "gpu" in machine.types:
        yield Case(
            "Chains at 4K",
            "limit: pinned upload and download of NV12",
            machine.command(SIZES["4K"], peer="upload", **nv12),
        )


def scheduling(machine: Machine) -> Iterator[Case]:
    """PoCL devices that the fault layer slows down or hangs."""

    def case(name: str, times: list[int], fault: str = "", **more: int) -> Case:
        rules = [f"device={i} slow={ms}" for i, ms in enumerate(times)]
        return Case(
            "Scheduling at 320x240",
            name,
            machine.command(
                (320, 240),
                element="clgrayscale",
                **{"seconds": 4, "buffers": 40} | more,
            ),
            {
                "OCL_ICD_VENDORS": "pocl.icd",
                "POCL_DEVICES": " ".join(["pthread"] * len(times)),
                "OPENCL_LAYERS": machine.layer,
                "CL_FAULTS": ";".join([*rules, fault]),
            },
        )

    yield case("10, 20 and 40 ms (sum: 175)", [10, 20, 40])
    yield case("5 ms", [5])
    yield case("5 and 300 ms", [5, 300])
    yield case("four pipelines on 10, 20 and 40 ms", [10, 20, 40], pipelines=4)

    yield case("100 sizes on 3 x 30 ms (sum: 100)", [30] * 3, pictures=100)

    hang = "device=0 call=clEnqueueNDRangeKernel nth=200 fault=late"
    for buffers in (40, 2):
        yield case(
            f"live at 60, 2 and 6 ms, the first hangs, {buffers} buffers",
            [2, 6],
            hang,
            rate=60,
            buffers=buffers,
        )


def streams(machine: Machine) -> Iterator[Case]:
    """The same bytes in rotation, over more and more pipelines."""
    for count in (1, 16, 64):
        yield Case(
            "Pipelines at 720p, in all",
            str(count),
            machine.command(
                (1280, 720),
                element="clgrayscale",
                pipelines=count,
                buffers=512 // count,
                warm_up=1.5,
                seconds=2,
            ),
        )


def cameras(machine: Machine) -> Iterator[Case]:
    peer = "videoconvert ! video/x-raw,format=GRAY8,colorimetry=1:4:0:0 ! queue"
    for label, element, check in (
        ("clgrayscale", "clgrayscale", "gray"),
        ("videoconvert ! queue", peer, "near-gray"),
    ):
        for count in (10, 100, 1000):
            yield Case(
                "Live 64x48 streams, 3000 frames/s in all",
                f"{label}, {count}",
                machine.command(
                    (64, 48),
                    element=element,
                    check=check,
                    pipelines=count,
                    rate=3000 // count,
                    buffers=4,
                    seconds=3,
                ),
            )


def start(machine: Machine) -> Iterator[Case]:
    table, size = "First frame, with no cache", SIZES["480p"]
    ours = machine.command(size, element="clgrayscale devices=0", first_frame=1)
    bare = machine.command(size, peer="launch")

    yield Case(table, "clgrayscale", ours, COLD)
    yield Case(table, "a bare program", bare, COLD)


def resizing(machine: Machine) -> Iterator[Case]:
    """A live stream whose size, crop and method change with every frame."""
    for label, devices in machine.selections():
        yield Case(
            "Resizing live 1080p at 30 frames/s, with no cache",
            label,
            machine.command(
                SIZES["1080p"],
                element=f"clconvert {devices}",
                format="I420",
                resizes=90,
                rate=30,
            ),
            COLD,
        )


GROUPS: dict[str, Callable[[Machine], Iterator[Case]]] = {
    **{size: partial(gray, size) for size in SIZES},
    "convert": partial(conversions, True),
    "convert-gpu": partial(conversions, False),
    "hdr": hdr,
    "turning": turning,
    "compositing": compositing,
    "tensors": tensors,
    "cuda": cuda,
    "sources": sources,
    "streams": streams,
    "cameras": cameras,
    "start": start,
    "resizing": resizing,
    "kernels": partial(kernels, True),
    "kernels-gpu": partial(kernels, False),
    "algorithms": algorithms,
    "habits": habits,
    "cells": cells,
    "chains": chains,
    "scheduling": scheduling,
}
