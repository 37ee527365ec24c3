"""Stands in for systemd: one socket unit, a store of descriptors, and Restart=always.

Usage: supervisor.py UNIT_SOCKET COMMAND...
"""

import fcntl
import os
import select
import socket
import sys


def start(command: list[str], passed: dict[str, int], notify: str) -> int:
    pid = os.fork()
    if pid == 0:
        for i, descriptor in enumerate([fcntl.fcntl(d, fcntl.F_DUPFD_CLOEXEC, 100) for d in passed.values()]):
            os.dup2(descriptor, 3 + i)
        names = {"LISTEN_PID": str(os.getpid()), "LISTEN_FDS": str(len(passed)), "LISTEN_FDNAMES": ":".join(passed)}
        os.execve(command[0], command, {**os.environ, **names, "NOTIFY_SOCKET": notify})
    return pid


def hear(notify: socket.socket, passed: dict[str, int]) -> None:
    message, descriptors, _, _ = socket.recv_fds(notify, 4096, 1)
    fields = dict(line.split("=", 1) for line in message.decode().split("\n"))
    name = fields["FDNAME"]
    assert ":" not in name and len(name) <= 255
    if fields.get("FDSTOREREMOVE") == "1" and name in passed:
        os.close(passed.pop(name))
    if fields.get("FDSTORE") == "1":
        passed[name] = descriptors[0]
        os.set_inheritable(descriptors[0], False)


def main(path: str, *command: str) -> None:
    unit = socket.socket(socket.AF_UNIX)
    unit.bind(path)
    unit.listen()
    notify = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
    notify.bind(path + ".notify")
    passed = {"cuzk4j.socket": unit.fileno()}
    while True:
        pid = start(list(command), passed, path + ".notify")
        while os.waitpid(pid, os.WNOHANG)[0] == 0:
            if select.select([notify], [], [], 0.02)[0]:
                hear(notify, passed)


main(*sys.argv[1:])
