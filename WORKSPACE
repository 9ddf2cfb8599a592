workspace(name = "isograd")

load("//third_party:deps.bzl", "isograd_deps")

isograd_deps()
