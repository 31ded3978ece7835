"""Filters a video on the GPU from Python, and writes the frames as raw RGB.

    cuvf python3 pyav.py hdr.mkv out.rgb
"""
import sys

import av
import av.filter

if len(sys.argv) != 3:
    sys.exit("usage: cuvf python3 pyav.py INPUT OUTPUT")
if "scale_cuvf" not in av.filter.filters_available:
    sys.exit("cuvf's filters are missing: start Python with cuvf.")

with av.open(sys.argv[1]) as video, open(sys.argv[2], "wb") as output:
    graph = av.filter.Graph()
    nodes = [
        graph.add_buffer(template=video.streams.video[0]),
        graph.add("scale_cuvf", "320:-2"),
        graph.add("tonemap_cuvf"),
        graph.add("hwdownload_cuvf", format="rgb24"),
        graph.add("buffersink"),
    ]
    for earlier, later in zip(nodes, nodes[1:]):
        earlier.link_to(later)
    graph.configure()

    for frame in video.decode(video=0):
        graph.push(frame)
        filtered = graph.pull()
        assert isinstance(filtered, av.VideoFrame)
        plane = filtered.planes[0]
        for row in range(plane.height):
            output.write(memoryview(plane)[row * plane.line_size:][:3 * plane.width])
